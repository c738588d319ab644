import { NONE } from '@bug-hunter/code-index/internal';
import type { TraceStep } from '@bug-hunter/contracts/internal';
import type { Conduct } from '../../access/conduct.js';
import type { Touch } from '../../access/touches.js';
import { refOf, titleOf } from '../../evidence/entry-points.js';
import type { Lead } from '../../evidence/lead.js';
import { requestBy } from '../../evidence/wording.js';
import type { Entrance } from '../../resolve/entrances.js';
import type { RuleContext } from '../../rule-context.js';

const MAX_SIBLINGS = 3;
const VERBS = {
  read: 'reads',
  create: 'adds to',
  update: 'changes',
  save: 'changes',
  delete: 'deletes from',
} as const;

/** A sibling, with the check that it makes. */
export interface Witness {
  conduct: Conduct;
  check: number;
}

/** What the siblings show. Short of `isStrong`, it gives a hypothesis. */
export interface Case {
  witnesses: readonly Witness[];
  isStrong: boolean;
}

interface Telling extends Pick<Lead, 'claim' | 'trigger'> {
  source: { node: number; note: string };
  /** Completes "deletes from Note …". */
  lack: string;
  witnesses: readonly Witness[];
  question: string | undefined;
}

export const NO_CASE: Case = { witnesses: [], isStrong: false };

export function strongest(cases: readonly Case[]): Case {
  return (
    cases.find(({ isStrong }) => isStrong) ??
    cases.find(({ witnesses }) => witnesses.length > 0) ??
    NO_CASE
  );
}

export function verbOf({ operation, changes }: Touch): string {
  return changes && operation.verb === 'read' ? 'changes' : VERBS[operation.verb];
}

/** "As any signed-in user, DELETE /notes/{id}". */
export function requestTo(entrance: Entrance): string {
  return requestBy(entrance.access, refOf(entrance));
}

/** It leaves out the handler's body, so that an edit there does not make the finding a new one. */
export function headOf(
  { r: { program }, locator }: RuleContext,
  node: number,
  one: Entrance,
): TraceStep {
  const note = `${titleOf(one)} is ${node === one.start ? 'handled' : 'added'} here`;
  const step = locator.step('sink', node, note);
  const { location, code, codeColumn = 1 } = step;
  const [file, start] = [location.file, program.start(node)];
  const body = one.handler !== NONE && locator.file(one.handler) === file ? one.handler : node;
  const end = program.start(body);
  if (start < end && end < program.end(node))
    return locator.stepIn('sink', { file, start, end }, note);
  if (program.isCall(node) || location.endLine === location.startLine) return step;
  const firstLine = { endLine: location.startLine, endColumn: codeColumn + code.length };
  return { ...step, location: { ...location, ...firstLine } };
}

/** The siblings nearest to the route, each with its check. */
function shown({ locator }: RuleContext, own: Entrance, witnesses: readonly Witness[]): string[] {
  const shared = ({ conduct: { entrance } }: Witness): number => {
    const at = [...own.path.text].findIndex(
      (letter, index) => entrance.path.text[index] !== letter,
    );
    return at < 0 ? own.path.text.length : at;
  };
  const lines = witnesses
    .toSorted((a, b) => shared(b) - shared(a))
    .slice(0, MAX_SIBLINGS)
    .map(({ conduct, check }) => {
      const { file, startLine } = locator.locate(check);
      return `${titleOf(conduct.entrance)} checks \`${locator.quote(check)}\` at ${file}:${startLine}`;
    });
  const more = witnesses.length - lines.length;
  return more > 0
    ? [...lines, `${more} more ${more > 1 ? 'routes make' : 'route makes'} such a check`]
    : lines;
}

/** What a route does, as a claim says it: "deletes from Note". */
export function deedOf({ main }: Conduct): string {
  return main ? `${verbOf(main)} ${main.operation.store}` : 'runs its handler';
}

/**
 * The lead for a route that lacks the check of its siblings. It stands in the handler, at the call
 * that leads to the operation, since other routes may share that.
 */
export function leadOfRoute(
  cx: RuleContext,
  entrance: Entrance,
  touch: Touch | undefined,
  words: Telling,
): Lead {
  const { locator, r } = cx;
  const steps = (touch?.calls ?? []).map((call, at, { length }) =>
    touch && at === length - 1
      ? locator.step('sink', call, `${verbOf(touch)} ${touch.operation.store} ${words.lack}`)
      : locator.step('step', call, `calls ${r.program.spelling(call) || 'a function'}()`),
  );
  const { node, note } = words.source;
  const start =
    node === entrance.start
      ? { ...headOf(cx, node, entrance), role: 'source' as const, note }
      : locator.step('source', node, note);
  const anchor = steps[0] ?? headOf(cx, entrance.start, entrance);
  return {
    node: touch?.calls[0] ?? entrance.start,
    anchor,
    trace: touch ? [start, ...steps] : [anchor],
    claim: words.claim,
    trigger: words.trigger,
    tier: 'compared',
    entrances: [entrance],
    reach: entrance.access,
    checked: shown(cx, entrance, words.witnesses),
    questions: words.question === undefined ? [] : [words.question],
    severity: touch?.changes ? 'High' : 'Medium',
  };
}

/** The check that keeps others from a route. */
export function guardOf(conduct: Conduct): Witness {
  const { entrance, rights } = conduct;
  return { conduct, check: rights[0]?.node ?? entrance.check?.node ?? entrance.site };
}

/** The first lead of each handler that asks no question, or else its first. */
export function bestOfEach(leads: readonly Lead[]): Lead[] {
  const best = new Map<number | undefined, Lead>();
  const rank = ({ questions = [], severity }: Lead): number =>
    2 * questions.length + (severity === 'High' ? 0 : 1);
  for (const lead of leads) {
    const handler = lead.entrances?.[0]?.handler;
    const known = best.get(handler);
    if (!known || rank(lead) < rank(known)) best.set(handler, lead);
  }
  return [...best.values()];
}
