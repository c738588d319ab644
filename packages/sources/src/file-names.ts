import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { compareText, type Snapshot, type SnapshotEntry } from '@bug-hunter/contracts/internal';

/** A path's bytes, one character each. File names need not be UTF-8, so this is the exact form. */
export type RawPath = string;

export function toRaw(path: string): RawPath {
  return Buffer.from(path).toString('latin1');
}

export function isWithin(path: string, folder: string): boolean {
  return (
    folder === '.' || path === folder || (path.startsWith(folder) && path[folder.length] === '/')
  );
}

/** In a name that is not UTF-8, each byte beyond ASCII is written as `%E9`. */
export function fromRaw(raw: RawPath): string {
  if (!/[\x80-\xff]/.test(raw)) return raw;
  return raw.replace(/[\x80-\xff]+/g, (run) => {
    const bytes = Buffer.from(run, 'latin1');
    return isUtf8(bytes)
      ? bytes.toString()
      : bytes.toString('hex').toUpperCase().replace(/../g, '%$&');
  });
}

export interface RawEntry {
  raw: RawPath;
  kind: SnapshotEntry['kind'];
}

/** Gives each entry a unique path, whatever the order in which they were found. */
export function nameEntries<T extends RawEntry>(
  found: Iterable<T>,
): { entries: SnapshotEntry[]; byPath: Map<string, T> } {
  const byPath = new Map<string, T>();
  const escaped: T[] = [];
  for (const entry of found) {
    const path = fromRaw(entry.raw);
    if (path === entry.raw || toRaw(path) === entry.raw) byPath.set(path, entry);
    else escaped.push(entry);
  }
  for (const entry of escaped.sort((a, b) => compareText(a.raw, b.raw))) {
    let path = fromRaw(entry.raw);
    while (byPath.has(path)) path = path.replace(/%(?=[^%]*$)/, '%%');
    byPath.set(path, entry);
  }
  const entries = [...byPath].map(([path, { kind }]) => ({ path, kind }));
  return { entries: entries.sort((a, b) => compareText(a.path, b.path)), byPath };
}

/** The entry that someone else's spelling means: backslashes, `./`, NFC for NFD, a trailing CR. */
export function findEntry(snapshot: Snapshot, spelling: string): SnapshotEntry | undefined {
  const exact = snapshot.entries.find(({ path }) => path === spelling);
  if (exact) return exact;
  const wanted = posix
    .normalize(spelling.replace(/\r$/, '').replaceAll('\\', '/'))
    .normalize('NFC');
  return snapshot.entries.find(({ path }) => path.normalize('NFC') === wanted);
}
