import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * @typedef {object} Manifest
 * @property {string} name
 * @property {string} version
 * @property {string[]} [workspaces]
 * @property {Record<string, string>} [dependencies]
 * @property {Record<string, string>} [devDependencies]
 * @property {Record<string, string>} [scripts]
 * @property {Record<string, string>} [optionalDependencies]
 * @property {Record<string, string>} [peerDependencies]
 * @property {Record<string, string>} [imports]
 * @property {unknown} [exports]
 * @property {unknown} [bin]
 * @property {{ tags?: string[] }} [nx]
 *
 * @typedef {{ folder: string, directory: string, manifest: Manifest }} WorkspacePackage
 */

export const root = fileURLToPath(new URL('..', import.meta.url));
export const scope = '@bug-hunter/';

/** @param {string} directory @returns {Manifest} */
export function readManifest(directory) {
  return JSON.parse(readFileSync(join(directory, 'package.json'), 'utf8'));
}

/** @returns {WorkspacePackage[]} */
export function listPackages() {
  return (readManifest(root).workspaces ?? [])
    .map((pattern) => pattern.replace(/\/\*$/, ''))
    .flatMap((parent) => readdirSync(join(root, parent)).map((name) => `${parent}/${name}`))
    .filter((folder) => existsSync(join(root, folder, 'package.json')))
    .sort()
    .map((folder) => {
      const directory = join(root, folder);
      return { folder, directory, manifest: readManifest(directory) };
    });
}

/**
 * The files of `src` that become files of `dist`, by output name.
 * @param {string} directory @returns {Record<string, string>}
 */
export function findEntries(directory) {
  const source = join(directory, 'src');
  if (!existsSync(source)) return {};
  return Object.fromEntries(
    readdirSync(source)
      .filter((file) => /^(index|internal|main|.+-worker)\.ts$/.test(file))
      .map((file) => [file.slice(0, -'.ts'.length), join(source, file)]),
  );
}

/** @param {Manifest} manifest @returns {Record<string, string>} */
export function runtimeDependencies(manifest) {
  return {
    ...manifest.peerDependencies,
    ...manifest.optionalDependencies,
    ...manifest.dependencies,
  };
}

/**
 * Our packages whose code a package's tarball holds: those in its `devDependencies`, and theirs.
 * @param {Manifest} manifest @param {WorkspacePackage[]} packages @returns {WorkspacePackage[]}
 */
export function inlinedPackages({ devDependencies = {} }, packages) {
  const direct = packages.filter(({ manifest }) => manifest.name in devDependencies);
  const indirect = direct.flatMap(({ manifest }) => inlinedPackages(manifest, packages));
  return [...new Set([...direct, ...indirect])];
}
