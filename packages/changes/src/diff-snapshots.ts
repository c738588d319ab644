import { decode, type Snapshot } from '@bug-hunter/contracts';
import { findRenames } from './renames.js';

export interface SnapshotDiff {
  /** Later paths whose text is not the same as before at that path. Line endings do not count. */
  changed: Set<string>;
  /** From a deleted file's path to that of the added file that continues it. */
  renames: Map<string, string>;
}

type Side = Pick<Snapshot, 'entries' | 'read'>;

/** Git may check out with CRLF what it stores with LF. */
const textOf = (bytes: Uint8Array): string => decode(bytes).text.replaceAll('\r\n', '\n');

function textIn(side: Side, path: string): string | undefined {
  const read = side.read(path);
  return read.ok ? textOf(read.bytes) : undefined;
}

/** Compares the files that `matters` picks. One that cannot be read on a side counts as changed. */
export function diffSnapshots(
  earlier: Side,
  later: Side,
  matters: (path: string) => boolean,
): SnapshotDiff {
  const pathsOf = ({ entries }: Side): Set<string> =>
    new Set(entries.flatMap(({ path, kind }) => (kind === 'file' && matters(path) ? [path] : [])));
  const [before, after] = [pathsOf(earlier), pathsOf(later)];
  const changed = new Set(
    [...after].filter((path) => {
      if (!before.has(path)) return true;
      const [old, now] = [earlier.read(path), later.read(path)];
      // Of a file that is too large to read, only the size is known.
      if (!old.ok && !now.ok && old.reason === 'too-large') return old.detail !== now.detail;
      if (!old.ok || !now.ok) return true;
      return Buffer.compare(old.bytes, now.bytes) !== 0 && textOf(old.bytes) !== textOf(now.bytes);
    }),
  );
  const only = (side: Side, own: Set<string>, other: Set<string>): Map<string, string> =>
    new Map(
      [...own].flatMap((path) => {
        const text = other.has(path) ? undefined : textIn(side, path);
        return text ? [[path, text] as const] : [];
      }),
    );
  const deleted = only(earlier, before, after);
  const added = deleted.size === 0 ? deleted : only(later, after, before);
  return { changed, renames: findRenames(deleted, added) };
}
