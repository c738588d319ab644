const EXTENSION = /\.(?:[cm]?[jt]sx?|py|vue|svelte|astro)$/;
const FOLDER_MAIN = /(?<!^\.)\/(?:index|__init__)$/;

/** The root of a selector that names this file. */
export function rootOf(path: string): string {
  return `./${path}`.replace(EXTENSION, '').replace(FOLDER_MAIN, '');
}

/** Whether a root such as `./src/db` names the file, which it may do as an import would. */
export function namesFile(root: string, path: string): boolean {
  const stem = `./${path}`.replace(EXTENSION, '');
  return [root, root.replace(EXTENSION, '')].some(
    (name) => name === stem || name === stem.replace(FOLDER_MAIN, ''),
  );
}
