import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import { unlessThrown } from '@bug-hunter/contracts/internal';
import { contains } from '@bug-hunter/subprocess';

export function realRoot(root: string): string {
  const real = realFolder(root);
  if (real !== undefined) return real;
  const hint = 'Give the folder of the repository.';
  throw new BugHunterError('invalid-root', `${root} is not a folder.`, { hint });
}

/** The real path of the folder `path`, unless it is missing or leads out of the real `root`. */
export function folderInside(root: string, path: string): string | undefined {
  const real = realFolder(resolve(root, path));
  return real !== undefined && contains(root, real) ? real : undefined;
}

export function realFolder(path: string): string | undefined {
  return unlessThrown(() => (statSync(path).isDirectory() ? realpathSync.native(path) : undefined));
}
