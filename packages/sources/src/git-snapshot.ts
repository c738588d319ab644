import { posix } from 'node:path';
import { BugHunterError } from '@bug-hunter/contracts';
import { asBuffer, sha256, type HashResult, type ReadResult } from '@bug-hunter/contracts/internal';
import { BlobStore } from './blob-store.js';
import { fromRaw, isWithin, nameEntries } from './file-names.js';
import type { Git } from './git.js';
import { listIndex, listTree } from './git-listing.js';
import type { Place } from './locate.js';
import type { OpenedSnapshot } from './open-snapshot.js';
import { escapes, notAFile, notListed, unread } from './read-limits.js';

const MAX_LINKS = 40;

/** The view of a commit, or without one of the index. */
export async function openGitView(
  { root, targets }: Place,
  git: Git,
  viewName: string,
  commit?: string,
): Promise<OpenedSnapshot> {
  const listed = await (commit === undefined ? listIndex(git) : listTree(git, commit));
  const { entries, byPath } = nameEntries(listed);
  for (const target of targets) {
    if (target === '.' || entries.some(({ path }) => isWithin(path, target))) continue;
    throw new BugHunterError('path-not-found', `Cannot find ${target} in ${viewName}.`, {
      hint: 'Give a path that Git tracks there.',
    });
  }
  const blobs = await BlobStore.open(git, listed);

  const read = (path: string, links = 0): ReadResult => {
    const entry = byPath.get(path);
    if (entry === undefined) return notListed();
    if (entry.kind === 'submodule') return notAFile();
    if (entry.conflicted) return unread('unreadable', 'it has an unresolved merge conflict');
    const blob = blobs.read(entry.id);
    if (!blob.ok || entry.kind === 'file') return blob;
    if (links === MAX_LINKS) return unread('unreadable', 'its links form a loop');
    const link = fromRaw(asBuffer(blob.bytes).toString('latin1'));
    const next = posix.join(posix.dirname(path), link);
    return link.startsWith('/') || isWithin(next, '..') ? escapes() : read(next, links + 1);
  };
  const hash = (path: string): HashResult => {
    const result = read(path);
    return result.ok ? { ok: true, hash: sha256(result.bytes) } : result;
  };
  const linkAt = (path: string): string | undefined => {
    const entry = byPath.get(path);
    const blob = entry?.kind === 'symlink' ? blobs.read(entry.id) : undefined;
    return blob?.ok ? fromRaw(asBuffer(blob.bytes).toString('latin1')) : undefined;
  };
  const listing = { root, entries, targets, notices: [], unlisted: [] };
  return { ...listing, read: (path) => read(path), hash, linkAt, commit };
}
