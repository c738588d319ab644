const EXTENSION = /\.(?:[cm]?[jt]sx?|py|vue|svelte|astro)$/;
const FOLDER_MAIN = /(?<!^\.)\/(?:index|__init__)$/;

/** A file of Go is named by its package, which is its folder. */
export const isOfPackage = (path: string): boolean => path.endsWith('.go');

/** The root of a selector that names this file. */
export function rootOf(path: string): string {
  if (isOfPackage(path)) return `./${path.slice(0, Math.max(0, path.lastIndexOf('/')))}`;
  return `./${path}`.replace(EXTENSION, '').replace(FOLDER_MAIN, '');
}

/** Whether a root such as `./src/db` names the file, which it may do as an import would. */
export function namesFile(root: string, path: string): boolean {
  if (isOfPackage(path)) return root === rootOf(path);
  const stem = `./${path}`.replace(EXTENSION, '');
  return [root, root.replace(EXTENSION, '')].some(
    (name) => name === stem || name === stem.replace(FOLDER_MAIN, ''),
  );
}
