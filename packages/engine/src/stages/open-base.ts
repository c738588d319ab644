import type { Comparison } from '@bug-hunter/contracts/internal';
import { openSnapshot, type OpenedSnapshot } from '@bug-hunter/sources';
import { headCommit } from '@bug-hunter/sources/internal';
import type { Host } from '../host.js';
import type { ChangeOptions } from '../options.js';

/** What a diff scan compares with. */
export interface Base {
  snapshot: OpenedSnapshot;
  against: Comparison['against'];
}

const MISSING = { ok: false, reason: 'missing', detail: 'there is no commit yet' } as const;

export async function openBase(
  head: OpenedSnapshot,
  { base: ref, staged }: Pick<ChangeOptions, 'base' | 'staged'>,
  { env, signal }: Host,
): Promise<Base | undefined> {
  const { root, targets } = head;
  // The paths that were asked for need not exist in the base.
  const place = { cwd: root, confineTo: root, env, signal };
  if (ref !== undefined) {
    const snapshot = { ...(await openSnapshot({ ...place, view: { mergeBase: ref } })), targets };
    return { snapshot, against: { kind: 'base', ref, commit: snapshot.commit ?? ref } };
  }
  if (!staged) return undefined;
  const commit = await headCommit(root, env, signal);
  if (commit === undefined) {
    const empty = { ...head, entries: [], read: () => MISSING, hash: () => MISSING };
    return { snapshot: empty, against: { kind: 'staged' } };
  }
  const snapshot = { ...(await openSnapshot({ ...place, view: { commit } })), targets };
  return { snapshot, against: { kind: 'staged', commit } };
}

/** How a message names a file that a diff scan takes from its base. */
export function inBase(path: string, base: Base | undefined): string {
  return base ? `${path} in the base commit ${base.snapshot.commit?.slice(0, 12) ?? ''}` : path;
}
