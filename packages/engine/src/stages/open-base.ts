import { BugHunterError, type Comparison } from '@bug-hunter/contracts';
import { openSnapshot, type OpenedSnapshot } from '@bug-hunter/sources';
import { headCommit } from '@bug-hunter/sources/internal';
import type { ChangeOptions, ScanOptions } from '../options.js';

/** What a diff scan compares with. */
export interface Base {
  snapshot: OpenedSnapshot;
  against: Comparison['against'];
}

const MISSING = { ok: false, reason: 'missing', detail: 'there is no commit yet' } as const;

/** Runs first, so that a mistake is reported at once. */
export function checkDiffOptions(options: ScanOptions): void {
  const { base, staged, deltaMode, changedFilesJson, verificationPlan } = options;
  const refuse = (message: string, hint: string): never => {
    throw new BugHunterError('invalid-option', message, { hint });
  };
  if (base !== undefined && staged) {
    refuse('--base and --staged cannot be used together.', 'Choose one.');
  }
  if ((base !== undefined || staged) && (deltaMode || changedFilesJson !== undefined)) {
    refuse('A diff scan cannot also be a delta scan.', 'It finds the changed files itself.');
  }
  if (staged && verificationPlan !== undefined) {
    const message = 'Checks run on the working tree, so they say nothing of staged files.';
    refuse(message, 'Use --base HEAD in place of --staged.');
  }
}

export async function openBase(
  head: OpenedSnapshot,
  { base: ref, staged, env, signal }: ChangeOptions & Pick<ScanOptions, 'env' | 'signal'>,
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
