import { groupBy, type Finding, type Hypothesis } from '@bug-hunter/contracts/internal';
import type { Checks, Comparison, Rescan } from './api.js';

const SHOWN_CHARACTERS = 300;

type Check = Checks['checks'][number];

export interface Fault {
  detail: string;
  /** Whether the fixes do no harm that is known, and only fall short. */
  isPartial?: true;
}

/** Why a rescan speaks against the fixes of `targets`, which are findings of `before`. */
export function rescanFault(
  before: Rescan,
  after: Rescan,
  { added, kept }: Comparison,
  targets: readonly Finding[],
): Fault | undefined {
  const blind = blindSpot(before, after);
  if (blind !== undefined) return { detail: blind };
  const remaining = new Set(kept.map((pair) => pair.before.bugId));
  if (targets.some(({ bugId }) => remaining.has(bugId))) {
    return { detail: 'The rescan still finds the bug.', isPartial: true };
  }
  const gone = before.findings.filter(
    ({ bugId, status }) => status !== 'dismissed' && !remaining.has(bugId),
  );
  const isOfGone = ({ ruleId, file }: Hypothesis | Finding): boolean =>
    gone.some((one) => one.ruleId === ruleId && (ruleId !== undefined || one.file === file));
  const [fresh] = added;
  if (fresh) {
    const detail = `The rescan finds a new bug at ${fresh.file}:${fresh.lines}: ${fresh.claim}`;
    return isOfGone(fresh) ? { detail, isPartial: true } : { detail };
  }
  // A bug that is only harder to see is not gone.
  const doubt = firstNew(before.hypotheses, after.hypotheses.filter(isOfGone), placeOf);
  if (doubt) {
    const detail = `The rescan cannot rule the bug out: ${doubt.claim} ${doubt.question ?? ''}`;
    return { detail: detail.trim(), isPartial: true };
  }
  const silenced = firstNew(
    before.suppressed ?? [],
    after.suppressed ?? [],
    ({ finding }) => finding.file,
  );
  return (
    silenced && {
      detail: `The fix moves a bug under a suppression comment in ${silenced.finding.file}.`,
    }
  );
}

/** A finding also vanishes when a file on its way can no longer be read in full. */
function blindSpot(before: Rescan, after: Rescan): string | undefined {
  const limits = after.gaps.filter(({ cause }) => !cause);
  const gap = firstNew(before.gaps, limits, ({ file, reason, symbol }) =>
    [file, reason, symbol].join(),
  );
  if (gap) return `${gap.file} can no longer be analysed in full: ${gap.detail}`;
  const outcomes = new Map(after.files.map(({ path, outcome }) => [path, outcome]));
  const lost = before.files.find(
    ({ path, outcome }) => ![outcome, 'scanned'].includes(outcomes.get(path) ?? ''),
  );
  if (lost) return `The rescan no longer covers ${lost.path}.`;
  return after.complete
    ? undefined
    : `The rescan is incomplete. ${after.incompleteReasons.join(' ')}`;
}

/** It stays the same when lines move. */
function placeOf({ ruleId, file, symbols, trace = [] }: Hypothesis): string {
  const ends = [trace[0], trace.at(-1)].map((step) => step?.code.replace(/\W/g, ''));
  return [ruleId, file, symbols, ends].join();
}

function firstNew<T>(
  before: readonly T[],
  after: readonly T[],
  keyOf: (item: T) => string,
): T | undefined {
  const earlier = groupBy(before, keyOf);
  return [...groupBy(after, keyOf)].find(
    ([key, all]) => all.length > (earlier.get(key)?.length ?? 0),
  )?.[1][0];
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
