import {
  lstatSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  rmSync,
  lutimesSync,
  type Dirent,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceFile } from '@bug-hunter/contracts/internal';

const SHARD: RegExp = /^[0-9a-f]{2}$/;
const ENTRY: RegExp = /^([0-9a-f]{64})\.json$/;
export const UNFINISHED: RegExp = /^\.bug-hunter-[0-9a-f]+\.tmp$/;
/** An unfinished write this old has lost its process. */
export const ABANDONED_MS: number = 600_000;
export const DAY_MS: number = 86_400_000;

export interface StoredFile {
  path: string;
  /** Undefined for a write that has not finished. */
  key: string | undefined;
  bytes: number;
  writtenAt: number;
  usedAt: number;
}

/**
 * The files of a cache. There is no index and no lock, so a killed process leaves nothing to
 * repair. Links are never followed, other names are never touched, and shard folders stay, since
 * another process may be writing there.
 */
export class Shelf {
  constructor(private readonly directory: string) {}

  read(key: string, mostBytes: number): string | undefined {
    try {
      const path = this.pathOf(key);
      const stats = lstatSync(path);
      const ours = stats.isFile() && stats.size <= mostBytes && this.hasShard(key);
      return ours ? readFileSync(path, 'utf8') : undefined;
    } catch {
      return undefined;
    }
  }

  write(key: string, text: string): void {
    const path = this.pathOf(key);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    if (!this.hasShard(key)) throw new Error(`${dirname(path)} is a symbolic link`);
    replaceFile(path, text);
  }

  /** File times let eviction work without opening every entry. */
  stamp(key: string, writtenAt: number, usedAt: number): void {
    try {
      lutimesSync(this.pathOf(key), new Date(usedAt), new Date(writtenAt));
    } catch {
      // A read-only cache still answers, and another process may have evicted the entry.
    }
  }

  remove(key: string): void {
    if (this.hasShard(key)) rmSync(this.pathOf(key), { force: true });
  }

  list(): StoredFile[] {
    const files: StoredFile[] = [];
    for (const shard of entriesOf(this.directory)) {
      if (!shard.isDirectory() || !SHARD.test(shard.name)) continue;
      for (const { name } of entriesOf(join(this.directory, shard.name))) {
        const key = ENTRY.exec(name)?.[1];
        if (!key?.startsWith(shard.name) && !UNFINISHED.test(name)) continue;
        const path = join(this.directory, shard.name, name);
        const stats = lstatSync(path, { throwIfNoEntry: false });
        if (!stats?.isFile()) continue;
        const [writtenAt, usedAt] = [Math.round(stats.mtimeMs), stats.atimeMs];
        files.push({ path, key, bytes: stats.size, writtenAt, usedAt });
      }
    }
    return files;
  }

  private pathOf(key: string): string {
    return join(this.directory, key.slice(0, 2), `${key}.json`);
  }

  private hasShard(key: string): boolean {
    return lstatSync(dirname(this.pathOf(key)), { throwIfNoEntry: false })?.isDirectory() === true;
  }
}

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw error;
  }
}
