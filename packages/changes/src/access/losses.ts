import { groupBy, type EntryPoint } from '@bug-hunter/contracts/internal';
import { bare } from '../remembered.js';
import type { Edits } from './edits.js';

/** Other notes tell why no check was tried, and their place is that of the route. */
const NOTE_OF_A_CHECK = /^(?:refuses a |may turn callers away)/;
const STRENGTH = { public: 0, user: 1, role: 2, unknown: NaN } as const;

/** A protection that a route had, and lacks now. */
export interface Loss {
  /**
   * `access` fell, a `right` is not asked for, records lost their `tie` to the caller, or a `check`
   * is gone while the access does not show what that does.
   */
  of: 'access' | 'right' | 'tie' | 'check';
  /** The code that gave it, in the earlier tree. */
  had: { file: string; line: number; code: string } | undefined;
  /** Completes "The route …". */
  detail: string;
  /** The use of a store that has no tie now. */
  use?: { file: string; line: number };
}

type Named = readonly { name: string }[] | undefined;

/** The names in `some` that `others` has less often. */
export function namesOnlyIn(some: Named = [], others: Named = []): string[] {
  const left = groupBy(others, ({ name }) => name);
  return some.flatMap(({ name }) => (left.get(name)?.pop() ? [] : name));
}

export function rightsOnlyIn({ rights = [] }: EntryPoint, other: EntryPoint): string[] {
  const kept = new Set(other.rights?.map(({ name }) => name));
  return [...new Set(rights.map(({ name }) => name))].filter((name) => !kept.has(name));
}

function checkOf({ check }: EntryPoint): Loss['had'] {
  return check && NOTE_OF_A_CHECK.test(check.note) ? check : undefined;
}

function lostRights(was: EntryPoint, now: EntryPoint): Loss[] {
  const lost = rightsOnlyIn(was, now);
  const first = was.rights?.find(({ name }) => name === lost[0]);
  if (!first || rightsOnlyIn(now, was).length > 0) return [];
  const had = { file: first.file, line: first.line, code: first.name };
  return [{ of: 'right', had, detail: `no longer asks for ${lost.join(', ')}` }];
}

function lostTies(was: EntryPoint, now: EntryPoint): Loss[] {
  const byUse = ({ records = [] }: EntryPoint): Map<string, typeof records> =>
    groupBy(records, ({ store, operation }) => `${operation}s ${store}`);
  const earlier = byUse(was);
  return [...byUse(now)].flatMap(([action, uses]): Loss[] => {
    const use = uses.find(({ tie }) => !tie);
    const ties = earlier.get(action)?.map(({ tie }) => tie) ?? [];
    if (!use || ties.length === 0 || ties.includes(undefined)) return [];
    const had = ties.find((tie) => !uses.some((one) => one.tie?.code === tie?.code)) ?? ties[0];
    return [{ of: 'tie', had, use, detail: `${action} with no tie to the caller` }];
  });
}

/** What a route has lost, the gravest first. */
export function lossesOf(was: EntryPoint, now: EntryPoint, edits: Edits): Loss[] {
  const { handler, check } = now;
  const hasLostStage = namesOnlyIn(was.chain, now.chain).length > 0;
  const isRemoved = (had: Loss['had']): boolean =>
    had !== undefined &&
    (hasLostStage || edits.deletes(had)) &&
    namesOnlyIn(now.chain, was.chain).length === 0 &&
    !edits.addsTo(handler.file, handler.line, handler.endLine) &&
    !(check && edits.addsTo(check.file, check.line));

  const had = checkOf(was);
  const fall = STRENGTH[was.access] - STRENGTH[now.access];
  // Code that cannot be read may hold what seems lost, so there the removal itself must show.
  const isShown = (loss: Loss): boolean => now.access !== 'unknown' || isRemoved(loss.had);
  const losses = [...(fall < 0 ? [] : lostRights(was, now)), ...lostTies(was, now)].filter(isShown);
  if (fall > 0) {
    const need = was.access === 'role' ? 'a role or a permission' : 'a signed-in caller';
    return [{ of: 'access', had, detail: `no longer needs ${need}` }, ...losses];
  }
  if (!had || fall < 0 || bare(had.code) === bare(check?.code ?? '') || !isRemoved(had))
    return losses;
  return [...losses, { of: 'check', had, detail: 'has lost a check, and nothing replaces it' }];
}
