import type { Finding } from '@bug-hunter/contracts';
import type { Checks, Comparison, Rescan } from './api.js';

const SHOWN_CHARACTERS = 300;

type Check = Checks['checks'][number];

/** Why a rescan speaks against the fixes of `targets`, which are findings of `before`. */
export function rescanFault(
  before: Rescan,
  after: Rescan,
  { added, kept }: Comparison,
  targets: readonly Finding[],
): string | undefined {
  if (!after.complete) return `The rescan is incomplete. ${after.incompleteReasons.join(' ')}`;
  // A finding also vanishes when its file can no longer be read in full.
  for (const { file } of targets) {
    const outcome = ({ files }: Rescan): string | undefined =>
      files.find(({ path }) => path === file)?.outcome;
    const gaps = (scan: Rescan): Rescan['gaps'] => scan.gaps.filter((gap) => gap.file === file);
    if (gaps(after).length > gaps(before).length) {
      return `${file} can no longer be analysed in full: ${gaps(after)[0]?.detail}`;
    }
    if (outcome(after) !== 'scanned' && outcome(after) !== outcome(before)) {
      return `The rescan no longer covers ${file}.`;
    }
  }
  const ids = new Set(targets.map(({ bugId }) => bugId));
  if (kept.some((pair) => ids.has(pair.before.bugId))) return 'The rescan still finds the bug.';
  const [fresh] = added;
  return fresh && `The rescan finds a new bug at ${fresh.file}:${fresh.lines}: ${fresh.claim}`;
}

/**
 * Why the checks speak against the fixes of `fixedIds`. What passed before must pass again, except
 * a reproduction of a fixed finding, which must now fail.
 */
export function checkFault(
  before: Checks,
  after: Checks,
  fixedIds: ReadonlySet<string>,
): string | undefined {
  for (const check of after.checks) {
    if (before.checks.find(({ id }) => id === check.id)?.status !== 'PASS') continue;
    if (check.kind !== 'reproduction') {
      if (check.status !== 'PASS') return `The check ${told(check)}`;
    } else if (isRefuted(check, fixedIds) && check.status !== 'FAIL') {
      return check.status === 'PASS'
        ? `The reproduction ${check.id} still shows the bug.`
        : `The reproduction ${told(check)}`;
    }
  }
  return undefined;
}

function isRefuted({ findingIds }: Check, fixedIds: ReadonlySet<string>): boolean {
  return findingIds.length > 0 && findingIds.every((id) => fixedIds.has(id));
}

/** Such as `tests gave FAIL: …`, with the end of its output. */
export function told({ id, status, stdout, stderr }: Check): string {
  const output = `${stdout}\n${stderr}`
    .split('\n')
    .filter((line) => !/^\s+at |^Node\.js v/.test(line));
  const end = output.join(' ').replace(/\s+/g, ' ').trim().slice(-SHOWN_CHARACTERS);
  return `${id} gave ${status}${end ? `: ${end}` : '.'}`;
}

/** What stands behind the fixes of `fixedIds`, given how the checks went before them. */
export function whatWasChecked(
  before: Checks | undefined,
  fixedIds: ReadonlySet<string>,
): string[] {
  const rescan = 'A rescan no longer finds these bugs, and finds no new one.';
  if (before === undefined) {
    return [
      rescan,
      'Only the rescan checked this patch: with no verification plan, no test was run.',
    ];
  }
  const passed = before.checks.filter(({ status }) => status === 'PASS');
  const held = passed.filter(({ kind }) => kind !== 'reproduction');
  const refuted = passed.filter(
    (check) => check.kind === 'reproduction' && isRefuted(check, fixedIds),
  );
  const list = (words: string, checks: readonly Check[]): string[] =>
    checks.length === 0 ? [] : [`${words}: ${checks.map(({ id }) => id).join(', ')}.`];
  const unchecked = 'Only the rescan checked this patch: no check of the plan bears on it.';
  return [
    rescan,
    ...list('Checks that passed before and after the patch', held),
    ...list('Reproductions that showed their bug before the patch, and not after', refuted),
    ...list(
      'Checks that did not pass before the patch, and so say nothing about it',
      before.checks.filter((check) => !passed.includes(check)),
    ),
    ...(held.length + refuted.length === 0 ? [unchecked] : []),
  ];
}
