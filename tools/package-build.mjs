import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { compile } from './compile.mjs';
import {
  findEntries,
  inlinedPackages,
  listPackages,
  readManifest,
  root,
  runtimeDependencies,
  scope,
} from './workspace.mjs';

/** @typedef {import('./workspace.mjs').WorkspacePackage} WorkspacePackage */

/**
 * Declared dependencies are external and never get here. Any other package would be copied into
 * `dist` without a word.
 * @param {WorkspacePackage[]} inlined
 * @returns {NonNullable<import('tsup').Options['esbuildPlugins']>[number]}
 */
function refuseUndeclaredImports(inlined) {
  /** @param {string} path */
  const isInlined = (path) => inlined.some((one) => `${path}/`.startsWith(`${one.manifest.name}/`));
  return {
    name: 'refuse-undeclared-imports',
    setup(build) {
      build.onResolve({ filter: /^[^./#]/ }, ({ path, kind }) =>
        kind === 'entry-point' || isBuiltin(path) || isInlined(path)
          ? undefined
          : { errors: [{ text: `"${path}" is missing from this package's package.json.` }] },
      );
    },
  };
}

/**
 * A thread needs a file of its own, also when its package is inlined.
 * @param {Record<string, string>} entries @param {WorkspacePackage[]} inlined
 * @returns {Record<string, string>}
 */
function withWorkers(entries, inlined) {
  const all = { ...entries };
  for (const { directory } of inlined) {
    for (const [name, file] of Object.entries(findEntries(directory))) {
      if (!name.endsWith('-worker')) continue;
      if (all[name]) throw new Error(`${file} and ${all[name]} share a name. Rename one.`);
      all[name] = file;
    }
  }
  return all;
}

/**
 * @param {string} directory
 * @param {{ publishable: boolean }} mode A publishable build has types and no stale file. It
 *   inlines our packages from their source, so that its tarball installs alone.
 * @returns {Promise<void>}
 */
export async function buildPackage(directory, { publishable }) {
  const manifest = readManifest(directory);
  const own = findEntries(directory);
  const external = [/^#/, ...Object.keys(runtimeDependencies(manifest))];
  const tsconfig = join(directory, 'tsconfig.json');
  if (!publishable) {
    const quick = { entry: own, external: [...external, new RegExp(`^${scope}`)], tsconfig };
    return compile(directory, quick, { prune: false });
  }
  const inlined = inlinedPackages(manifest, listPackages());
  const typed = Object.entries(own).filter(([name]) => name === 'index' || name === 'internal');
  const dts = typed.length > 0 && {
    entry: Object.fromEntries(typed),
    // The `typecheck` target checks them.
    compilerOptions: { baseUrl: root, noCheck: true },
  };
  const esbuildPlugins = [refuseUndeclaredImports(inlined)];
  const entry = withWorkers(own, inlined);
  return compile(directory, { entry, external, tsconfig, dts, esbuildPlugins }, { prune: true });
}

/**
 * Builds the root package's `dist`: the command and every worker, with our packages inlined,
 * because an install from Git or from the root tarball has no sibling packages to load.
 * It needs the build of `apps/cli`.
 * @returns {Promise<void>}
 */
export async function buildBundle() {
  const packages = listPackages();
  const entry = withWorkers({ 'bug-hunter': join(root, 'apps/cli/bin/bug-hunter.js') }, packages);
  const external = packages.flatMap(({ manifest }) => Object.keys(runtimeDependencies(manifest)));
  const noExternal = [new RegExp(`^${scope}`)];
  const tsconfig = join(root, 'tsconfig.base.json');
  await compile(root, { entry, external, noExternal, tsconfig }, { prune: true });
}
