import { deserialize, serialize } from 'node:v8';
import { sha256 } from '@bug-hunter/contracts/internal';
import type { WriteResult } from './cache.js';
import type { PackFolder } from './pack-folder.js';
import { addressOf, decodePack, encodePack, headerOf } from './sealed-pack.js';
import { recordBytes, seal, unseal, type SealedEntry } from './sealed-pack.js';

/** What other branches and earlier edits may take, beside half as much as the last scan used. */
const SPARE_BYTES: number = 4 * 1024 * 1024;

/**
 * One project's results, each encrypted under its own key. A key is made of the content that the
 * result came from, so an entry tells nothing to someone who lacks that content.
 */
export class SealedStore {
  private readonly key: string;
  private readonly header: Buffer;
  private readonly earlier: Map<string, SealedEntry>;
  private readonly used = new Map<string, Buffer>();
  private changed = false;

  /** What another `build` stored is never read. */
  constructor(
    private readonly folder: PackFolder,
    project: string,
    build: string,
  ) {
    this.key = sha256(project);
    this.header = headerOf(build);
    this.earlier = decodePack(this.header, folder.read(this.key) ?? Buffer.alloc(0));
  }

  /** A copy of what was stored. Undefined on a miss, which a damaged entry is. */
  get(key: string): unknown {
    const address = addressOf(key);
    const sealed = this.used.get(address.name) ?? this.earlier.get(address.name)?.sealed;
    if (sealed === undefined) return undefined;
    try {
      const value: unknown = deserialize(unseal(sealed, address));
      this.used.set(address.name, sealed);
      return value;
    } catch {
      return undefined;
    }
  }

  /** Takes whatever survives a structured clone. */
  set(key: string, value: unknown): void {
    const address = addressOf(key);
    this.used.set(address.name, seal(serialize(value), address));
    this.changed = true;
  }

  /** Of two stores that save at once, the later one stays. */
  save(): WriteResult {
    const { folder, key } = this;
    if (this.used.size === 0) return { stored: true };
    const now = folder.options.now();
    try {
      if (this.changed) folder.write(key, encodePack(this.header, this.worthKeeping(now)), now);
    } catch (error) {
      return { stored: false, reason: error instanceof Error ? error.message : String(error) };
    }
    this.changed = false;
    // A pack's age counts from its last use.
    folder.stamp(key, now, now);
    try {
      folder.prune();
    } catch {
      // A read-only cache still answers.
    }
    return { stored: true };
  }

  /** Most recently used first, which is also the order in which they were loaded. */
  private worthKeeping(usedAt: number): [string, SealedEntry][] {
    const { maxAgeMs } = this.folder;
    const { maxBytes } = this.folder.options;
    const kept: [string, SealedEntry][] = [];
    let bytes = this.header.length;
    const keep = (name: string, entry: SealedEntry, limit: number): void => {
      if (bytes + recordBytes(entry) > limit) return;
      bytes += recordBytes(entry);
      kept.push([name, entry]);
    };
    for (const [name, sealed] of this.used) keep(name, { usedAt, sealed }, maxBytes);
    const limit = Math.min(maxBytes, bytes * 1.5 + SPARE_BYTES);
    for (const [name, entry] of this.earlier) {
      if (!this.used.has(name) && usedAt - entry.usedAt < maxAgeMs) keep(name, entry, limit);
    }
    return kept;
  }
}
