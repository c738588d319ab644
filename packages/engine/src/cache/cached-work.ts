import type { ReadResult, Snapshot } from '@bug-hunter/contracts/internal';
import { contentKey, type ScanCache } from './scan-cache.js';

/**
 * The result of `work`, which may depend only on `inputs` and on what it reads from the snapshot
 * that it is given. One entry lists the files that it read last time, and another holds the result
 * for their contents.
 */
export async function cachedWork<T>(
  cache: ScanCache,
  inputs: unknown,
  snapshot: Snapshot,
  work: (snapshot: Snapshot) => T | Promise<T>,
): Promise<T> {
  const key = contentKey(Buffer.from(JSON.stringify(inputs)));
  const resultKey = (reads: Iterable<readonly [string, ReadResult]>): string => {
    const contents = [...reads].map(([path, read]) => [
      path,
      read.ok ? contentKey(read.bytes) : read,
    ]);
    return JSON.stringify(['result', key, contents]);
  };
  const paths = cache.get(`reads ${key}`) as string[] | undefined;
  const known = paths && cache.get(resultKey(paths.map((path) => [path, snapshot.read(path)])));
  if (known !== undefined) return known as T;

  // Each file is read once, so that one which changes meanwhile cannot be stored under other bytes.
  const reads = new Map<string, ReadResult>();
  const read = (path: string): ReadResult => {
    const result = reads.get(path) ?? snapshot.read(path);
    reads.set(path, result);
    return result;
  };
  const result = await work({
    root: snapshot.root,
    entries: snapshot.entries,
    read,
    hash(path) {
      read(path);
      return snapshot.hash(path);
    },
  });
  cache.set(`reads ${key}`, [...reads.keys()]);
  cache.set(resultKey(reads), result);
  return result;
}
