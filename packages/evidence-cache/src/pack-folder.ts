import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '@bug-hunter/contracts/internal';
import type { Removal } from './cache.js';
import { ABANDONED_MS, DAY_MS, UNFINISHED, entriesOf } from './shelf.js';

const FOLDER = 'scans';
const PACK = /^[0-9a-f]{64}\.pack$/;

export interface PackOptions {
  /** The cache folder. The packs are in a folder of their own below it. */
  directory: string;
  /** For all projects together. Default: 1 GiB. */
  maxBytes?: number | undefined;
  /** Since the last use. Default: 30. */
  maxAgeDays?: number | undefined;
  now?: (() => number) | undefined;
}

interface PackFile {
  path: string;
  bytes: number;
  usedAt: number;
}

/** One file for each project. There is no lock: a pack is only ever replaced whole. */
export class PackFolder {
  readonly path: string;
  readonly maxBytes: number;
  readonly maxAgeMs: number;
  readonly now: () => number;

  constructor({ directory, maxBytes = 1024 ** 3, maxAgeDays = 30, now = Date.now }: PackOptions) {
    this.path = join(directory, FOLDER);
    this.maxBytes = maxBytes;
    this.maxAgeMs = maxAgeDays * DAY_MS;
    this.now = now;
  }

  fileOf(project: string): string {
    return join(this.path, `${sha256(project)}.pack`);
  }

  /** A link in its place is never followed. */
  exists(): boolean {
    return lstatSync(this.path, { throwIfNoEntry: false })?.isDirectory() === true;
  }

  stats(): { projects: number; bytes: number } {
    const packs = this.list(PACK);
    return { projects: packs.length, bytes: bytesOf(packs) };
  }

  /** Removes the expired packs, then the least recently used ones over the limit. */
  prune(): Removal {
    const packs = this.list(PACK).sort((a, b) => b.usedAt - a.usedAt);
    let bytes = 0;
    return this.remove(
      packs.filter(
        (pack) =>
          this.now() - pack.usedAt >= this.maxAgeMs || (bytes += pack.bytes) > this.maxBytes,
      ),
    );
  }

  clear(): Removal {
    return this.remove(this.list(PACK));
  }

  private remove(packs: readonly PackFile[]): Removal {
    const abandoned = this.list(UNFINISHED).filter(
      ({ usedAt }) => this.now() - usedAt > ABANDONED_MS,
    );
    const doomed = [...packs, ...abandoned];
    for (const { path } of doomed) rmSync(path, { force: true });
    return { removed: packs.length, freedBytes: bytesOf(doomed) };
  }

  private list(pattern: RegExp): PackFile[] {
    return (this.exists() ? entriesOf(this.path) : []).flatMap(({ name }) => {
      const path = join(this.path, name);
      const stats = pattern.test(name) ? lstatSync(path, { throwIfNoEntry: false }) : undefined;
      return stats?.isFile() ? [{ path, bytes: stats.size, usedAt: stats.mtimeMs }] : [];
    });
  }
}

function bytesOf(files: readonly PackFile[]): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}
