import { realpath, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { contains } from '@bug-hunter/subprocess';
import { refusal } from './errors.js';

export async function realFolder(path: string): Promise<string | undefined> {
  try {
    const real = await realpath(path);
    return (await stat(real)).isDirectory() ? real : undefined;
  } catch {
    return undefined;
  }
}

export async function realFolders(paths: readonly string[]): Promise<string[]> {
  return (await Promise.all(paths.map(realFolder))).filter((real) => real !== undefined);
}

/** A test for absolute paths whose links have been resolved. */
export async function pathFilter(
  allowPaths: readonly string[],
): Promise<(real: string) => boolean> {
  const folders = await realFolders(allowPaths);
  return (real) => folders.some((folder) => contains(folder, real));
}

/** Gives the real path. There is one error for every cause, so none tells what exists elsewhere. */
export async function admitPath(path: string, allowPaths: readonly string[]): Promise<string> {
  // On Windows, merely resolving \\host\share connects to that host.
  const shared = /^[\\/]{2}/.test(path) && !allowPaths.some((folder) => contains(folder, path));
  const real = isAbsolute(path) && !shared ? await realFolder(path) : undefined;
  if (real !== undefined && (await pathFilter(allowPaths))(real)) return real;
  const hint =
    "Give the absolute path of a folder that exists under one of the operator's folders.";
  throw refusal('path-not-allowed', 'path is not a folder under an allowed one.', hint);
}
