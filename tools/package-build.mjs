import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { compile } from './compile.mjs';
import {
  findEntries,
  listPackages,
  readManifest,
  root,
  runtimeDependencies,
  scope,
} from './workspace.mjs';

/**
 * Declared dependencies are external and never get here. Any other package would be copied into
 * `dist` without a word, and only work in this checkout.
 * @type {NonNullable<import('tsup').Options['esbuildPlugins']>[number]}
 */
const refuseUndeclaredImports = {
  name: 'refuse-undeclared-imports',
  setup(build) {
    build.onResolve({ filter: /^[^./#]/ }, ({ path, kind }) =>
      kind === 'entry-point' || isBuiltin(path)
        ? undefined
        : { errors: [{ text: `"${path}" is missing from this package's "dependencies".` }] },
    );
  },
};

/**
 * @param {string} directory
 * @param {{ publishable: boolean }} mode A publishable build has types and no stale file, and
 *   needs the publishable builds of the packages that it imports.
 * @returns {Promise<void>}
 */
export async function buildPackage(directory, { publishable }) {
  const entry = findEntries(directory);
  const external = [/^#/, ...Object.keys(runtimeDependencies(readManifest(directory)))];
  const options = { entry, external, tsconfig: join(directory, 'tsconfig.json') };
  if (!publishable) {
    const lenient = { ...options, external: [...external, new RegExp(`^${scope}`)] };
    return compile(directory, lenient, { prune: false });
  }
  const typed = Object.entries(entry).filter(([name]) => name === 'index' || name === 'internal');
  const dts = typed.length > 0 && {
    entry: Object.fromEntries(typed),
    compilerOptions: { paths: {} },
  };
  const esbuildPlugins = [refuseUndeclaredImports];
  return compile(directory, { ...options, dts, esbuildPlugins }, { prune: true });
}

/**
 * Builds the root package's `dist`: the command and every worker, with our packages inlined,
 * because an install from Git or from the root tarball has no sibling packages to load.
 * It needs the build of `apps/cli`.
 * @returns {Promise<void>}
 */
export async function buildBundle() {
  const packages = listPackages();
  /** @type {Record<string, string>} */
  const entry = { 'bug-hunter': join(root, 'apps/cli/bin/bug-hunter.js') };
  for (const { directory } of packages) {
    for (const [name, file] of Object.entries(findEntries(directory))) {
      if (!name.endsWith('-worker')) continue;
      if (entry[name]) throw new Error(`${file} and ${entry[name]} share a name. Rename one.`);
      entry[name] = file;
    }
  }
  const external = packages.flatMap(({ manifest }) => Object.keys(runtimeDependencies(manifest)));
  const noExternal = [new RegExp(`^${scope}`)];
  const tsconfig = join(root, 'tsconfig.base.json');
  await compile(root, { entry, external, noExternal, tsconfig }, { prune: true });
}
