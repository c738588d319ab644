import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { depConstraints } from '../layers.mjs';
import {
  inlinedPackages,
  listPackages,
  readManifest,
  root,
  runtimeDependencies,
  scope,
} from '../workspace.mjs';

const packages = listPackages();
const rootManifest = readManifest(root);

describe('the root package', () => {
  it.each(['dependencies', 'optionalDependencies'] as const)(
    'lists exactly the third-party %s of the packages that it bundles',
    (field) => {
      const lines = (ranges: Record<string, string> = {}) =>
        Object.entries(ranges)
          .filter(([name]) => !name.startsWith(scope))
          .map(([name, range]) => `"${name}": "${range}"`);
      const needed = new Set(packages.flatMap(({ manifest }) => lines(manifest[field])));
      expect(lines(rootManifest[field]).sort(), `"${field}" of the root package.json`).toEqual(
        [...needed].sort(),
      );
    },
  );

  it('has the version of the command', () => {
    const cli = packages.find(({ folder }) => folder === 'apps/cli');
    expect(rootManifest.version).toBe(cli?.manifest.version);
  });
});

it('the lock file names no registry host', () => {
  const lock = readFileSync(join(root, 'package-lock.json'), 'utf8');
  expect(lock.match(/"resolved": "\w+:.*/g)).toBeNull();
});

describe.each(packages.filter(({ manifest }) => manifest.exports))('$folder', ({ manifest }) => {
  it('installs alone: it needs no package of ours, but what those that it inlines need', () => {
    const needed = runtimeDependencies(manifest);
    expect(Object.keys(needed).filter((name) => name.startsWith(scope))).toEqual([]);
    for (const inlined of inlinedPackages(manifest, packages)) {
      expect(needed, `for ${inlined.folder}`).toMatchObject(runtimeDependencies(inlined.manifest));
    }
  });
});

describe.each(packages)('$folder', ({ directory, manifest }) => {
  const ranges = { ...manifest.devDependencies, ...runtimeDependencies(manifest) };

  it('has the licence of the repository', () => {
    const licence = (folder: string) => readFileSync(join(folder, 'LICENSE'), 'utf8');
    expect(licence(directory)).toBe(licence(root));
  });

  // An `/internal` subpath, and the IR that passes through the engine, may change in any release.
  it('pins each of our packages but the scorer to its exact version', () => {
    const loose = packages
      .filter(({ folder }) => folder !== 'packages/benchmark')
      .filter(({ manifest: { name, version } }) => (ranges[name] ?? version) !== version);
    expect(loose.map(({ folder }) => folder)).toEqual([]);
  });

  it('has one known layer, and depends only on layers that it may import', () => {
    const own = depConstraints.filter(({ sourceTag }) => manifest.nx?.tags?.includes(sourceTag));
    expect(own).toHaveLength(1);
    const banned = packages
      .filter((other) => other.manifest.name in ranges)
      .filter(
        (other) =>
          !own[0]?.onlyDependOnLibsWithTags.some((tag) => other.manifest.nx?.tags?.includes(tag)),
      );
    expect(banned.map(({ folder }) => folder)).toEqual([]);
  });

  it('names its subpath imports as the root bundle does', () => {
    const misnamed = Object.entries(manifest.imports ?? {}).filter(
      ([name, target]) => !name.endsWith('-worker') || target !== `./dist/${name.slice(1)}.js`,
    );
    expect(misnamed).toEqual([]);
  });
});
