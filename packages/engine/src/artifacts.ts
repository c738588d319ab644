import { accessSync, constants, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { cannotWrite, makeFolder, writeFileSafely } from './safe-write.js';

const DEFAULT_FOLDER = '.bug-hunter';

/** The folder of a command's plain JSON files. Nothing is ever read back from it. */
export interface Artifacts {
  write(name: string, value: unknown): void;
}

/**
 * Opens `outDir`, or `.bug-hunter/` in the root. Trouble with a folder that the user named is an
 * error. Trouble with the default one is only a notice, so that a read-only or hostile checkout
 * can still be scanned.
 */
export function openArtifacts(
  root: string,
  outDir: string | undefined,
  notices: string[],
): Artifacts {
  const folder = outDir ?? join(root, DEFAULT_FOLDER);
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
  const usable = attempt('Artifacts were', () => prepare(root, folder, outDir === undefined));
  return {
    write(name: string, value: unknown): void {
      if (!usable) return;
      const text = `${JSON.stringify(value, null, 2)}\n`;
      attempt(`${name} was`, () => writeFileSafely(root, join(folder, name), text));
    },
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
