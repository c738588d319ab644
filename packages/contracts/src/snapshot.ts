export interface SnapshotEntry {
  /** Relative to the root, with `/`. */
  path: string;
  kind: 'file' | 'symlink' | 'submodule';
}

/** Why a file has no bytes to give. */
export type ReadFailure = 'missing' | 'unreadable' | 'escapes-root' | 'too-large';

export type ReadResult =
  { ok: true; bytes: Uint8Array } | { ok: false; reason: ReadFailure; detail: string };

export type HashResult =
  { ok: true; hash: string } | { ok: false; reason: ReadFailure; detail: string };

/** One view of a repository: its working tree, its Git index or a commit. All reads go through it. */
export interface Snapshot {
  /** The absolute real path of the repository. */
  readonly root: string;
  /** Every entry that Git does not ignore, source or not, sorted by path. */
  readonly entries: readonly SnapshotEntry[];
  /** Synchronous, because TypeScript's module resolver is. */
  read(path: string): ReadResult;
  /** The streaming SHA-256 of the file's bytes as they are now. */
  hash(path: string): HashResult;
}
