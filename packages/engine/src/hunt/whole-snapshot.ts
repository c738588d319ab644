import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { normalizePath, sha256 } from '@bug-hunter/contracts/internal';
import type { Repository } from '../stages/open-repository.js';

const CACHE_ENTRY = /^[0-9a-f]{2}\/[0-9a-f]{64}\.json$/;

/** A command may read any file, source or not, so its answers rest on all but our own. */
export function wholeSnapshot(
  { host, snapshot }: Repository,
  cacheFolder: string,
  { outputs: written, stateDir }: { outputs?: readonly string[]; stateDir: string | undefined },
): string {
  const here = realpathSync.native(host.cwd);
  const inRoot = (path: string): string =>
    normalizePath(relative(snapshot.root, resolve(here, path)));
  const outputs = new Set(written?.map(inRoot));
  const entries = `${inRoot(realpathSync.native(cacheFolder))}/`;
  const runs = stateDir === undefined ? undefined : `${inRoot(`${stateDir}/runs`)}/`;
  const isOurs = (path: string): boolean =>
    outputs.has(path) ||
    (path.startsWith(entries) && CACHE_ENTRY.test(path.slice(entries.length))) ||
    (runs !== undefined && path.startsWith(runs));
  const rows = snapshot.entries
    .filter(({ path }) => !isOurs(path))
    .map(({ path }) => {
      const result = snapshot.hash(path);
      return [path, result.ok ? result.hash : result.reason];
    });
  return sha256(JSON.stringify(rows));
}
