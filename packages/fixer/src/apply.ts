import { randomBytes } from 'node:crypto';
import { chmodSync, chownSync, lstatSync, readFileSync, realpathSync } from 'node:fs';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BugHunterError, sha256 } from '@bug-hunter/contracts/internal';
import { contains } from '@bug-hunter/subprocess';
import type { FileChange } from './fix-report.js';

/**
 * Writes every change into the repository at the real path `root`, or none. It is synchronous, so
 * that no signal handler runs between two files.
 */
export function applyFixes(root: string, changes: readonly FileChange[]): void {
  const assertAllUnchanged = (): void => changes.forEach((change) => assertUnchanged(root, change));
  const spares: string[] = [];
  const stage = (file: string, text: string): string => {
    const spare = join(dirname(file), `.bug-hunter-${randomBytes(6).toString('hex')}.tmp`);
    const { mode, uid, gid } = lstatSync(file);
    spares.push(spare);
    writeFileSync(spare, text, { flag: 'wx', mode: 0o600 });
    const made = lstatSync(spare);
    if (made.uid !== uid || made.gid !== gid) chownSync(spare, uid, gid);
    chmodSync(spare, mode);
    return spare;
  };

  assertAllUnchanged();
  const replaced: { file: string; before: string }[] = [];
  try {
    // The way back is written first too, so that a full disk cannot block it.
    const staged = changes.map(({ path, before, after }) => {
      const file = join(root, path);
      return { file, before: stage(file, before), after: stage(file, after) };
    });
    assertAllUnchanged();
    for (const { file, before, after } of staged) {
      renameSync(after, file);
      replaced.push({ file, before });
    }
  } catch (cause) {
    for (const { file, before } of replaced) renameSync(before, file);
    if (BugHunterError.is(cause)) throw cause;
    throw refusal(
      `a file cannot be written (${(cause as Error).message})`,
      'Check its permissions.',
    );
  } finally {
    for (const spare of spares) rmSync(spare, { force: true });
  }
}

function assertUnchanged(root: string, { path, before }: FileChange): void {
  const file = join(root, path);
  const hint = 'Run the command again.';
  const found = lstatSync(file, { throwIfNoEntry: false });
  if (found === undefined) throw refusal(`${path} is gone`, hint);
  if (!found.isFile() || !contains(root, file) || realpathSync.native(file) !== file) {
    throw refusal(`${path} is no plain file of the repository, or lies behind a link`, hint);
  }
  if (sha256(readFileSync(file)) !== sha256(before)) {
    throw refusal(`${path} has changed since the scan`, hint);
  }
}

function refusal(cause: string, hint: string): BugHunterError {
  return new BugHunterError('fix-not-applied', `No file was changed, because ${cause}.`, { hint });
}
