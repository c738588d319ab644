import { randomBytes } from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * Writes `target` whole or not at all; its folder must exist. A link of that name is replaced,
 * never followed. A killed process may leave a `.bug-hunter-HEX.tmp` file beside it.
 */
export function replaceFile(target: string, content: string | Uint8Array, mode?: number): void {
  const temporary = join(dirname(target), `.bug-hunter-${randomBytes(6).toString('hex')}.tmp`);
  try {
    writeFileSync(temporary, content, { flag: 'wx', mode });
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}
