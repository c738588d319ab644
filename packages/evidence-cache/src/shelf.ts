import { lstatSync, lutimesSync, mkdirSync, readFileSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join, parse } from 'node:path';
import { replaceFile } from '@bug-hunter/contracts/internal';

const KEY: RegExp = /^[0-9a-f]{64}$/;
const UNFINISHED: RegExp = /^\.bug-hunter-[0-9a-f]+\.tmp$/;
/** An unfinished write this old has lost its process. */
const ABANDONED_MS: number = 600_000;
const DAY_MS: number = 86_400_000;
/** Other processes write too, so a running total is trusted for this many writes only. */
const WRITES_PER_COUNT: number = 256;

/** Where the files of one kind lie in the cache folder. */
export interface Layout {
  folders: RegExp;
  pathOf(key: string): string;
}

export interface ShelfOptions {
  directory: string;
  maxEntries: number;
  maxBytes: number;
  maxAgeDays: number;
  now: () => number;
}

export interface StoredFile {
  path: string;
  /** Undefined for a write that has not finished. */
  key: string | undefined;
  bytes: number;
  writtenAt: number;
  usedAt: number;
}

export interface Removal {
  removed: number;
  freedBytes: number;
}

/**
 * Files under keys, bounded in number, size and age. There is no index and no lock, so a killed
 * process leaves nothing to repair. Links are never followed, other names are never touched, and
 * folders stay, since another process may be writing there.
 */
export class Shelf {
  readonly maxAgeMs: number;
  /** What may still be written before the files have to be counted again. */
  private room = { entries: 0, bytes: 0 };

  constructor(
    private readonly layout: Layout,
    readonly options: ShelfOptions,
  ) {
    this.maxAgeMs = Math.ceil(options.maxAgeDays * DAY_MS);
  }

  pathOf(key: string): string {
    return join(this.options.directory, this.layout.pathOf(key));
  }

  /** Undefined for a file that is past a limit, unless it is only `inspected`. */
  read(key: string, inspected = false): Buffer | undefined {
    try {
      const path = this.pathOf(key);
      const stats = lstatSync(path);
      const { maxBytes, now } = this.options;
      const fits = inspected || (stats.size <= maxBytes && now() - stats.mtimeMs < this.maxAgeMs);
      const ours = stats.isFile() && fits && this.hasFolder(key);
      return ours ? readFileSync(path) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Replaces the file whole, and evicts others if it passes a limit. */
  write(key: string, content: Buffer, now: number): void {
    const path = this.pathOf(key);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    if (!this.hasFolder(key)) throw new Error(`${dirname(path)} is a symbolic link`);
    replaceFile(path, content, 0o600);
    this.stamp(key, now, now);
    this.room = { entries: this.room.entries - 1, bytes: this.room.bytes - content.length };
    if (this.room.entries < 0 || this.room.bytes < 0) this.evict(undefined, key);
  }

  /** File times let eviction work without opening every file. */
  stamp(key: string, writtenAt: number, usedAt: number): void {
    try {
      lutimesSync(this.pathOf(key), new Date(usedAt), new Date(writtenAt));
    } catch {
      // A read-only cache still answers, and another process may have evicted the file.
    }
  }

  remove(key: string): void {
    if (this.hasFolder(key)) rmSync(this.pathOf(key), { force: true });
  }

  /** The finished files. */
  entries(): StoredFile[] {
    return this.list().filter(({ key }) => key !== undefined);
  }

  /** Removes what is `useless` or too old, and then the least recently used over the limits. */
  evict(useless?: (file: StoredFile) => boolean, justWritten?: string): Removal {
    const { maxEntries, maxBytes } = this.options;
    const now = this.options.now();
    const doomed: StoredFile[] = [];
    const live: StoredFile[] = [];
    for (const file of this.list()) {
      const age = now - file.writtenAt;
      if (file.key) (age >= this.maxAgeMs || useless?.(file) ? doomed : live).push(file);
      else if (age > ABANDONED_MS) doomed.push(file);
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
    for (const { path } of doomed) rmSync(path, { force: true });
    return { removed: doomed.filter(({ key }) => key).length, freedBytes: bytesOf(doomed) };
  }

  clear(): Removal {
    return this.evict(() => true);
  }

  private list(): StoredFile[] {
    const { directory } = this.options;
    const files: StoredFile[] = [];
    for (const name of namesIn(directory).filter((one) => this.layout.folders.test(one))) {
      const folder = join(directory, name);
      for (const file of isFolder(folder) ? namesIn(folder) : []) {
        const [path, stem] = [join(folder, file), parse(file).name];
        const key = KEY.test(stem) && this.pathOf(stem) === path ? stem : undefined;
        if (!key && !UNFINISHED.test(file)) continue;
        const stats = lstatSync(path, { throwIfNoEntry: false });
        if (!stats?.isFile()) continue;
        const [writtenAt, usedAt] = [Math.round(stats.mtimeMs), stats.atimeMs];
        files.push({ path, key, bytes: stats.size, writtenAt, usedAt });
      }
    }
    return files;
  }

  private hasFolder(key: string): boolean {
    return isFolder(dirname(this.pathOf(key)));
  }
}

export function bytesOf(files: readonly StoredFile[]): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}

function isFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw error;
  }
}
