import { lstatSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { BugHunterError, replaceFile } from '@bug-hunter/contracts/internal';
import { contains } from '@bug-hunter/subprocess';
import { languageOf } from './catalog.js';

/**
 * Creates `folder` and gives its real path. Links outside `root` are the user's own and are
 * followed; a link inside it was put there by the scanned repository, and is refused.
 */
export function makeFolder(root: string, folder: string): string {
  if (dirname(folder) === folder) return folder;
  const path = join(makeFolder(root, dirname(folder)), basename(folder));
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (found === undefined) mkdirSync(path, { recursive: true });
  else if (found.isSymbolicLink() && contains(root, path)) {
    throw new Error(`${path} is a symbolic link inside the scanned repository`);
  }
  return realpathSync.native(path);
}

/** Turns a file-system failure into an error that names what could not be written. */
export function cannotWrite(path: string, cause: unknown): BugHunterError {
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new BugHunterError('cannot-write', `Cannot write ${path}: ${reason}`, {
    hint: 'Choose another place with --output or --out-dir.',
    cause,
  });
}

/**
 * Writes the absolute `file` whole or not at all. A link of that name inside `root` is replaced,
 * never followed.
 */
export function writeFileSafely(root: string, file: string, text: string | Uint8Array): void {
  try {
    const target = join(makeFolder(root, dirname(file)), basename(file));
    const found = lstatSync(target, { throwIfNoEntry: false });
    // `scan -o app.js` is one forgotten word away from `scan -o report.txt app.js`.
    if (found && languageOf(basename(target)) !== undefined) {
      throw new Error('it is a source file, which would be lost');
    }
    // A rename would destroy a device, a pipe or a link of the user's, such as /dev/stdout.
    if (found && !found.isFile() && !contains(root, target)) writeFileSync(target, text);
    else replaceFile(target, text);
  } catch (cause) {
    throw cannotWrite(file, cause);
  }
}
