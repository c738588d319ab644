import { posix } from 'node:path';
import { groupBy } from '@bug-hunter/contracts/internal';
import type { ImportLookup } from '../resolve/import-lookup.js';
import { ancestors, nearest, type SnapshotFiles } from '../resolve/snapshot-files.js';
import { impliedModule } from './implied-module.js';

const MODULE = /^[ \t]*module[ \t(\r\n]+"?([^\s"]+)/m;
/** A `replace`, on a line of its own or in a block, that names a folder. */
const REPLACED =
  /^[ \t]*(?:replace[ \t]+)?"?([^\s"]+)"?(?:[ \t]+v\S+)?[ \t]+=>[ \t]+"?(\.[^\s"]*)/gm;
/** The go command builds no module from these. A vendored one stays a library, which is known by name. */
const APART = /(?:^|\/)(?:vendor|testdata)\//;

/** An import names a folder below a module's. Its first file stands for it. */
export function goImports(files: SnapshotFiles): ImportLookup {
  const manifests = [...files.named('go.mod'), ...files.named('go.work')];
  const roots = manifests
    .filter((path) => !APART.test(path))
    .flatMap((path) => {
      const text = files.text(path) ?? '';
      const replaced = [...text.matchAll(REPLACED)].map(([, name, folder = '']) => ({
        name,
        path: posix.join(posix.dirname(path), folder, 'go.mod'),
      }));
      return [{ name: MODULE.exec(text)?.[1], path }, ...replaced];
    });
  const sources = [...files.paths].filter((path) => /(?<!_test)\.go$/.test(path));
  const packages = groupBy(sources, (path) => posix.dirname(path));
  const strays = [...packages].flatMap(([folder, paths]) =>
    APART.test(`${folder}/`) ||
    ancestors(folder).some((above) => files.paths.has(posix.join(above, 'go.mod')))
      ? []
      : paths,
  );
  const modules = groupBy([...roots, ...impliedModule(files, strays)], ({ name }) => name);
  return (from, specifier) => {
    if (specifier.startsWith('.')) {
      return packages.get(posix.join(posix.dirname(from), specifier))?.[0];
    }
    const parts = specifier.split('/');
    for (let count = parts.length; count > 0; count--) {
      const named = modules.get(parts.slice(0, count).join('/')) ?? [];
      const manifest = nearest(
        from,
        named.map(({ path }) => path),
      );
      if (manifest === undefined) continue;
      return packages.get(posix.join(posix.dirname(manifest), ...parts.slice(count)))?.[0];
    }
    return undefined;
  };
}
