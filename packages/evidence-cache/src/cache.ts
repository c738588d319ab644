import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { BugHunterError, validateInput } from '@bug-hunter/contracts';
import { z } from 'zod';
import { decodeEntry, encodeEntry, type Entry } from './entry.js';
import { digestSchema, plainJson } from './key.js';
import { ABANDONED_MS, DAY_MS, Shelf, type StoredFile } from './shelf.js';

const LAST_DATE: number = Date.UTC(9999, 0);
/** Other processes write too, so a running total is trusted for this many writes only. */
const WRITES_PER_COUNT: number = 256;

export interface CacheOptions {
  /** Created at the first write. */
  directory: string;
  /** Default: 10,000. */
  maxEntries?: number;
  /** Default: 256 MiB. */
  maxBytes?: number;
  /** Default: 30. */
  maxAgeDays?: number;
  /** Milliseconds since 1970. */
  now?: () => number;
}

export interface CacheStats {
  directory: string;
  /** Expired and damaged entries included. */
  entries: number;
  bytes: number;
  expired: number;
  damaged: number;
}

export interface Removal {
  removed: number;
  freedBytes: number;
}

/** An entry is out of reach when another process has just removed it, or it may not be read. */
type EntryState = 'good' | 'expired' | 'damaged' | 'out-of-reach';

export type WriteResult = { stored: true } | { stored: false; reason: string };

export interface EvidenceCache {
  /** Undefined on a miss: no entry, or one that is expired, damaged or refused by `schema`. */
  get<T>(key: string, schema: { safeParse(value: unknown): { data?: T } }): T | undefined;
  /** Stores plain JSON. A disk that refuses it gives `stored: false`, not an error. */
  set(key: string, value: unknown): WriteResult;
  /** Forgets one entry, such as a hit that failed a later check. */
  delete(key: string): void;
  stats(): CacheStats;
  /** Removes expired and damaged entries, then the least recently used ones over the limits. */
  prune(): Removal;
  clear(): Removal;
}

const optionsSchema = z.object({
  directory: z.string().min(1),
  maxEntries: z.int().min(1).default(10_000),
  maxBytes: z
    .int()
    .min(1)
    .default(256 * 1024 * 1024),
  maxAgeDays: z.number().positive().default(30),
});

export function openEvidenceCache(options: CacheOptions): EvidenceCache {
  const source = { name: 'A cache option', code: 'invalid-option' };
  const limits = validateInput(options, optionsSchema, source);
  return new FolderCache(resolve(limits.directory), limits, options.now ?? Date.now);
}

class FolderCache implements EvidenceCache {
  private readonly shelf: Shelf;
  private readonly maxAgeMs: number;
  /** What may still be written before the folder has to be counted again. */
  private room = { entries: 0, bytes: 0 };

  constructor(
    private readonly directory: string,
    private readonly limits: z.output<typeof optionsSchema>,
    private readonly now: () => number,
  ) {
    this.shelf = new Shelf(directory);
    this.maxAgeMs = Math.ceil(limits.maxAgeDays * DAY_MS);
  }

  get<T>(key: string, schema: { safeParse(value: unknown): { data?: T } }): T | undefined {
    const entry = decodeEntry(this.shelf.read(checked(key), this.limits.maxBytes) ?? '', key);
    if (!entry || this.isExpired(entry)) return undefined;
    this.shelf.stamp(key, entry.createdAt, this.now());
    return schema.safeParse(entry.value).data;
  }

  set(key: string, value: unknown): WriteResult {
    validateInput(value, plainJson, { name: 'The value to cache' });
    const createdAt = Math.floor(this.now());
    const expiresAt = Math.min(LAST_DATE, createdAt + this.maxAgeMs);
    const text = encodeEntry({ key: checked(key), createdAt, expiresAt, value });
    const bytes = Buffer.byteLength(text);
    try {
      if (bytes > this.limits.maxBytes) {
        this.shelf.remove(key);
        return { stored: false, reason: `${bytes} bytes are more than the whole cache may hold` };
      }
      this.shelf.write(key, text);
      this.shelf.stamp(key, createdAt, createdAt);
      this.room = { entries: this.room.entries - 1, bytes: this.room.bytes - bytes };
      if (this.room.entries < 0 || this.room.bytes < 0) this.evict(this.shelf.list(), key);
      return { stored: true };
    } catch (cause) {
      return { stored: false, reason: this.unusable(cause).message };
    }
  }

  delete(key: string): void {
    checked(key);
    try {
      this.shelf.remove(key);
    } catch {
      // The entry stays in a read-only cache, and fails the caller's check again.
    }
  }

  stats(): CacheStats {
    const files = this.withFiles((all) => all.filter(({ key }) => key !== undefined));
    const states = files.map((file) => this.stateOf(file));
    return {
      directory: this.directory,
      entries: files.length,
      bytes: bytesOf(files),
      expired: states.filter((state) => state === 'expired').length,
      damaged: states.filter((state) => state === 'damaged').length,
    };
  }

  prune(): Removal {
    return this.withFiles((files) => {
      const useless = new Set(
        files.filter((file) => file.key && ['expired', 'damaged'].includes(this.stateOf(file))),
      );
      const evicted = this.evict(files.filter((file) => !useless.has(file)));
      return removal([...discard([...useless]), ...evicted]);
    });
  }

  clear(): Removal {
    return this.withFiles((files) =>
      removal(discard(files.filter((file) => file.key ?? this.isAbandoned(file)))),
    );
  }

  /** Brings the folder within its limits, by file times alone, and gives what it removed. */
  private evict(files: readonly StoredFile[], justWritten?: string): StoredFile[] {
    const { maxEntries, maxBytes } = this.limits;
    const doomed = files.filter((file) => !file.key && this.isAbandoned(file));
    const live: StoredFile[] = [];
    for (const file of files.filter(({ key }) => key !== undefined)) {
      (this.now() - file.writtenAt >= this.maxAgeMs ? doomed : live).push(file);
    }
    const rank = ({ key, usedAt }: StoredFile): number =>
      key === justWritten ? Number.MAX_VALUE : usedAt;
    live.sort((a, b) => rank(b) - rank(a));

    let bytes = bytesOf(live);
    // A writer makes spare room, or a full cache would be counted again at every write.
    const fill = justWritten && (live.length > maxEntries || bytes > maxBytes) ? 0.9 : 1;
    while (live.length > Math.ceil(maxEntries * fill) || bytes > maxBytes * fill) {
      const oldest = live.at(-1);
      if (!oldest || oldest.key === justWritten) break;
      doomed.push(oldest);
      bytes -= oldest.bytes;
      live.pop();
    }
    this.room = {
      entries: Math.min(WRITES_PER_COUNT, maxEntries - live.length),
      bytes: maxBytes - bytes,
    };
    return discard(doomed);
  }

  private stateOf({ key = '', writtenAt, usedAt }: StoredFile): EntryState {
    const text = this.shelf.read(key, Infinity);
    const entry = decodeEntry(text ?? '', key);
    // Reading may move the access time, and an inspection is not a use.
    this.shelf.stamp(key, writtenAt, usedAt);
    if (entry) return this.isExpired(entry) ? 'expired' : 'good';
    return text === undefined ? 'out-of-reach' : 'damaged';
  }

  private isExpired({ createdAt, expiresAt }: Entry): boolean {
    return this.now() >= Math.min(expiresAt, createdAt + this.maxAgeMs);
  }

  private isAbandoned({ writtenAt }: StoredFile): boolean {
    return this.now() - writtenAt > ABANDONED_MS;
  }

  private withFiles<T>(use: (files: StoredFile[]) => T): T {
    try {
      return use(this.shelf.list());
    } catch (cause) {
      throw this.unusable(cause);
    }
  }

  private unusable(cause: unknown): BugHunterError {
    const reason = cause instanceof Error ? cause.message : String(cause);
    return new BugHunterError(
      'cache-unusable',
      `Cannot use the cache ${this.directory}: ${reason}`,
      {
        hint: 'Name a folder that you can read and write.',
        cause,
      },
    );
  }
}

function checked(key: string): string {
  const hint = 'Make keys with evidenceKey().';
  return validateInput(key, digestSchema, { name: 'The key', code: 'invalid-cache-key', hint });
}

function discard(files: StoredFile[]): StoredFile[] {
  for (const { path } of files) rmSync(path, { force: true });
  return files;
}

function bytesOf(files: readonly StoredFile[]): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}

function removal(files: readonly StoredFile[]): Removal {
  return { removed: files.filter(({ key }) => key).length, freedBytes: bytesOf(files) };
}
