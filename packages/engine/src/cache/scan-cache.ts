import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { openCacheFolder, userStateFolder } from '@bug-hunter/contracts/internal';
import { PackFolder, SealedStore } from '@bug-hunter/evidence-cache/internal';
import { contains } from '@bug-hunter/subprocess';
import { buildId } from '../build-id.js';
import type { Host } from '../host.js';
import type { CacheOptions } from '../worker-options.js';

/**
 * Results that depend only on their key. Only this build can have written an entry, and damage is
 * detected, so a value has the type that was stored under its key.
 */
export interface ScanCache {
  get(key: string): unknown;
  set(key: string, value: unknown): void;
  /** Trouble is only a notice: the cache never decides a result. */
  save(): void;
}

/**
 * Stands for a file's bytes in keys. It is not the file's hash, which reports and ledgers hold:
 * whoever knows a key can read the entry, and with it the file's strings.
 */
export function contentKey(bytes: Uint8Array): string {
  return createHash('sha256').update('cache key\0').update(bytes).digest('base64');
}

/** The project's store. Without one, the two sides of a diff scan still share their results. */
export function openScanCache(
  root: string,
  settings: CacheOptions | false = {},
  host: Host,
  notices: string[],
): ScanCache {
  const complain = (reason: string): void => {
    const notice = `The next scan will be no faster, because nothing was cached: ${reason}`;
    if (!notices.includes(notice)) notices.push(notice);
  };
  let store: SealedStore | undefined;
  try {
    store = settings ? openStore(root, settings, host, notices) : undefined;
  } catch (error) {
    if (settings && settings.dir !== undefined) throw error;
    complain(error instanceof Error ? error.message : String(error));
  }
  const entries = store ?? new Map<string, unknown>();
  return {
    get: (key) => entries.get(key),
    set: (key, value) => void entries.set(key, value),
    save(): void {
      const result = store?.save();
      if (result?.stored === false) complain(result.reason);
    },
  };
}

function openStore(
  root: string,
  { dir, maxBytes, maxAgeDays, project = root }: CacheOptions,
  { cwd, env, now }: Host,
  notices: string[],
): SealedStore | undefined {
  if ((dir ?? userStateFolder(env, process.platform, 'cache')) === undefined) return undefined;
  const directory = openCacheFolder(dir && resolve(cwd, dir), env, notices);
  // The repository could bring a cache of its own making, which says that it has no bugs.
  const places = [directory, realpathSync.native(directory)];
  if (places.some((place) => contains(root, place))) return undefined;
  const folder = new PackFolder({ directory, maxBytes, maxAgeDays, now });
  return new SealedStore(folder, project, buildId());
}
