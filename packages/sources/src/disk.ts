import { createHash } from 'node:crypto';
import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  readSync,
  readlinkSync,
  realpathSync,
} from 'node:fs';
import { sep } from 'node:path';
import { unlessThrown, type HashResult, type ReadResult } from '@bug-hunter/contracts/internal';
import { toRaw } from './file-names.js';
import type { RawEntry, RawPath } from './file-names.js';
import { MAX_READ_BYTES, escapes, notAFile, notListed, tooLarge, unread } from './read-limits.js';
import type { Unread } from './read-limits.js';

/** Without O_NONBLOCK, opening a FIFO waits for a writer. */
const OPEN_FLAGS: number = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;
const HASH_BLOCK_BYTES = 1024 * 1024;

type IsListed = (raw: RawPath) => boolean;

/** The regular files under one root. No read leaves it. */
export class Disk {
  private readonly prefix: RawPath;

  constructor(root: string) {
    this.prefix = toRaw(root.endsWith(sep) ? root : root + sep);
  }

  absolute(raw: RawPath): Buffer {
    return Buffer.from(this.prefix + raw, 'latin1');
  }

  /** What cannot be examined counts as a file, so that reading it reports why. */
  kindOf(raw: RawPath): RawEntry['kind'] | 'folder' | 'absent' {
    try {
      const stats = lstatSync(this.absolute(raw));
      return stats.isSymbolicLink() ? 'symlink' : stats.isDirectory() ? 'folder' : 'file';
    } catch (error) {
      return describe(error).reason === 'missing' ? 'absent' : 'file';
    }
  }

  linkAt(raw: RawPath): string | undefined {
    return unlessThrown(() => readlinkSync(this.absolute(raw)))?.replaceAll(sep, '/');
  }

  read(raw: RawPath, isListed: IsListed): ReadResult {
    return this.withFile(raw, isListed, (descriptor, size): ReadResult => {
      if (size > MAX_READ_BYTES) return tooLarge(size, MAX_READ_BYTES);
      // Not from Node's shared pool, all of which a message to a worker would copy.
      const bytes = Buffer.allocUnsafeSlow(size);
      let filled = 0;
      for (let count = -1; count !== 0 && filled < size; filled += count) {
        count = readSync(descriptor, bytes, filled, size - filled, null);
      }
      return { ok: true, bytes: bytes.subarray(0, filled) };
    });
  }

  hash(raw: RawPath, isListed: IsListed): HashResult {
    return this.withFile(raw, isListed, (descriptor, size): HashResult => {
      const hash = createHash('sha256');
      const block = Buffer.allocUnsafe(Math.min(size + 1, HASH_BLOCK_BYTES));
      for (let count: number; (count = readSync(descriptor, block)) > 0;) {
        hash.update(block.subarray(0, count));
      }
      return { ok: true, hash: hash.digest('hex') };
    });
  }

  private withFile<T>(
    raw: RawPath,
    isListed: IsListed,
    use: (descriptor: number, size: number) => T,
  ): T | Unread {
    let descriptor: number | undefined;
    try {
      const real = realpathSync.native(this.absolute(raw), 'latin1');
      if (!real.startsWith(this.prefix)) return escapes();
      const inside = real.slice(this.prefix.length).replaceAll(sep, '/');
      // A link must not open up .git or an ignored file. Some file systems respell names, though.
      if (inside !== raw && fold(inside) !== fold(raw) && !isListed(inside)) return notListed();
      descriptor = openSync(Buffer.from(real, 'latin1'), OPEN_FLAGS);
      const stats = fstatSync(descriptor);
      return stats.isFile() ? use(descriptor, stats.size) : notAFile();
    } catch (error) {
      return describe(error);
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}

function fold(raw: RawPath): string {
  return Buffer.from(raw, 'latin1').toString().normalize().toLowerCase();
}

function describe(error: unknown): Unread {
  const { code = 'unknown error' } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT' || code === 'ENOTDIR') return notListed();
  const denied = code === 'EACCES' || code === 'EPERM';
  return unread('unreadable', denied ? 'permission denied' : `it cannot be read (${code})`);
}
