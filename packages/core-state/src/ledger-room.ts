import { randomBytes } from 'node:crypto';
import { appendFileSync, rmSync, statSync, writeFileSync } from 'node:fs';

/** More than lmdb's table of readers needs. */
const LOCK_BYTES = 16 * 1024;
/** More than the pages that lmdb writes when it creates a file. */
const SPARE_BYTES = 128 * 1024;

/**
 * Throws unless the disk has room to open the lmdb file at `path`. lmdb maps its lock file without
 * giving it blocks, so on a full disk the first write to it would kill the process with SIGBUS.
 */
export function claimRoom(path: string): void {
  const lock = `${path}-lock`;
  const { size = 0 } = statSync(lock, { throwIfNoEntry: false }) ?? {};
  // Closing a lock file that is in use would drop this process's locks on it.
  if (size === 0) appendFileSync(lock, Buffer.alloc(LOCK_BYTES));
  const spare = `${path}-${randomBytes(6).toString('hex')}.tmp`;
  try {
    writeFileSync(spare, Buffer.alloc(SPARE_BYTES));
  } finally {
    rmSync(spare, { force: true });
  }
}
