import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { contains } from '@bug-hunter/subprocess';
import { realFolder } from './folders.js';

/** Services listen on socket files in these folders, which a network namespace does not hide. */
export const EMPTIED: readonly string[] = ['/tmp', '/var/tmp', '/run'];

/**
 * The program by a route that emptying those folders does not break, as it does the links that fnm
 * and NixOS keep in /run. Its own name stays: a virtual environment's Python goes by it.
 */
export function reachableProgram(path: string): string {
  return join(realFolder(dirname(path)) ?? dirname(path), basename(path));
}

export function reachablePath(search: string): string {
  const real = (entry: string): string => (isAbsolute(entry) && realFolder(entry)) || entry;
  return search.split(delimiter).map(real).join(delimiter);
}

/** Folders of programs that would vanish. None is reached by a link, which a repository could aim. */
export function foldersToKeep(search: string, root: string): string[] {
  return search
    .split(delimiter)
    .filter((entry) => isAbsolute(entry) && realFolder(entry) === resolve(entry))
    .filter((folder) => !contains(root, folder))
    .filter((folder) => EMPTIED.some((one) => contains(one, dirname(folder))));
}
