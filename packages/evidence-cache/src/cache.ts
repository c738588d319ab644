import { resolve } from 'node:path';
import { BugHunterError, validateInput } from '@bug-hunter/contracts';
import { z } from 'zod';
import { decodeEntry, encodeEntry, type Entry } from './entry.js';
import { digestSchema, plainJson } from './key.js';
import { Shelf, bytesOf, type Layout, type Removal, type StoredFile } from './shelf.js';

const LAST_DATE: number = Date.UTC(9999, 0);
const SHARDS: Layout = {
  folders: /^[0-9a-f]{2}$/,
  pathOf: (key) => `${key.slice(0, 2)}/${key}.json`,
};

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
  const { now = Date.now } = options;
  return new FolderCache(
    new Shelf(SHARDS, { ...limits, directory: resolve(limits.directory), now }),
  );
}

class FolderCache implements EvidenceCache {
  private readonly now: () => number;

  constructor(private readonly shelf: Shelf) {
    this.now = shelf.options.now;
  }

  get<T>(key: string, schema: { safeParse(value: unknown): { data?: T } }): T | undefined {
    const entry = decodeEntry(this.shelf.read(checked(key))?.toString() ?? '', key);
    if (!entry || this.isExpired(entry)) return undefined;
    this.shelf.stamp(key, entry.createdAt, this.now());
    return schema.safeParse(entry.value).data;
  }

  set(key: string, value: unknown): WriteResult {
    validateInput(value, plainJson, { name: 'The value to cache' });
    const createdAt = Math.floor(this.now());
    const expiresAt = Math.min(LAST_DATE, createdAt + this.shelf.maxAgeMs);
    const content = Buffer.from(encodeEntry({ key: checked(key), createdAt, expiresAt, value }));
    const bytes = content.length;
    try {
      if (bytes > this.shelf.options.maxBytes) {
        this.shelf.remove(key);
        return { stored: false, reason: `${bytes} bytes are more than the whole cache may hold` };
      }
      this.shelf.write(key, content, createdAt);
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
    const files = this.orUnusable(() => this.shelf.entries());
    const states = files.map((file) => this.stateOf(file));
    return {
      directory: this.shelf.options.directory,
      entries: files.length,
      bytes: bytesOf(files),
      expired: states.filter((state) => state === 'expired').length,
      damaged: states.filter((state) => state === 'damaged').length,
    };
  }

  prune(): Removal {
    return this.orUnusable(() =>
      this.shelf.evict((file) => ['expired', 'damaged'].includes(this.stateOf(file))),
    );
  }

  clear(): Removal {
    return this.orUnusable(() => this.shelf.clear());
  }

  private stateOf({ key = '', writtenAt, usedAt }: StoredFile): EntryState {
    const text = this.shelf.read(key, true)?.toString();
    const entry = decodeEntry(text ?? '', key);
    // Reading may move the access time, and an inspection is not a use.
    this.shelf.stamp(key, writtenAt, usedAt);
    if (entry) return this.isExpired(entry) ? 'expired' : 'good';
    return text === undefined ? 'out-of-reach' : 'damaged';
  }

  private isExpired({ createdAt, expiresAt }: Entry): boolean {
    return this.now() >= Math.min(expiresAt, createdAt + this.shelf.maxAgeMs);
  }

  private orUnusable<T>(use: () => T): T {
    try {
      return use();
    } catch (cause) {
      throw this.unusable(cause);
    }
  }

  private unusable(cause: unknown): BugHunterError {
    const reason = cause instanceof Error ? cause.message : String(cause);
    return new BugHunterError(
      'cache-unusable',
      `Cannot use the cache ${this.shelf.options.directory}: ${reason}`,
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
