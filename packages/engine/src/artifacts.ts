import { accessSync, constants, lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import { writeFileSafely } from '@bug-hunter/sources';
import { cannotWrite, makeFolder } from '@bug-hunter/sources/internal';

const DEFAULT_FOLDER = '.bug-hunter';

/** The folder of a command's plain JSON files. Nothing is read back from it unless a flag names it. */
export interface Artifacts {
  write(name: string, value: unknown): void;
  /** Writes to an absolute path that the user named. Trouble there is an error. */
  writeTo(file: string, value: unknown): void;
  remove(name: string): void;
  /** The file at this real path is an input of the command: `write` and `remove` pass it over. */
  keep(file: string): void;
}

/**
 * Opens `outDir`, or `.bug-hunter/` in the root. Trouble with a folder that the user named is an
 * error. Trouble with the default one is only a notice, so that a read-only or hostile checkout
 * can still be scanned.
 */
export function openArtifacts(
  root: string,
  outDir: string | false | undefined,
  notices: string[],
): Artifacts {
  const folder = outDir || join(root, DEFAULT_FOLDER);
  const attempt = (what: string, action: () => void): boolean => {
    try {
      action();
      return true;
    } catch (error) {
      if (outDir !== undefined || !(error instanceof Error)) throw error;
      notices.push(`${what} not saved. ${error.message}. Choose a folder with --out-dir.`);
      return false;
    }
  };
  const usable =
    outDir !== false &&
    attempt('Artifacts were', () => prepare(root, folder, outDir === undefined));
  const inputs = new Set<string>();
  const writeTo = (file: string, value: unknown): void =>
    writeFileSafely(root, file, `${JSON.stringify(value, null, 2)}\n`);
  const change = (name: string, what: string, action: (file: string) => void): void => {
    if (!usable) return;
    attempt(what, () => {
      try {
        const file = join(makeFolder(root, folder), name);
        if (!inputs.has(file)) action(file);
      } catch (cause) {
        throw BugHunterError.is(cause) ? cause : cannotWrite(join(folder, name), cause);
      }
    });
  };
  return {
    write: (name, value) => change(name, `${name} was`, (file) => writeTo(file, value)),
    writeTo,
    remove: (name) => change(name, `A new ${name} was`, (file) => rmSync(file, { force: true })),
    keep: (file) => void inputs.add(file),
  };
}

function prepare(root: string, folder: string, isDefault: boolean): void {
  let ours: boolean;
  try {
    accessSync(makeFolder(root, folder), constants.W_OK);
    // Ignoring everything in a folder that holds the user's files would hide them from Git.
    ours = readdirSync(folder).length === 0 || isDefault;
  } catch (cause) {
    throw cannotWrite(folder, cause);
  }
  const ignoreFile = join(folder, '.gitignore');
  if (ours && !lstatSync(ignoreFile, { throwIfNoEntry: false })?.isFile()) {
    writeFileSafely(root, ignoreFile, '*\n');
  }
}
