import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Words } from '../map/access/words.js';
import type { Invocation } from '../resolve/call-graph.js';
import type { Resolution } from '../resolve/resolution.js';
import { Names } from './names.js';

/** A call that may run more functions than this is not followed. */
const MAX_TARGETS = 3;

/** Whether what a call runs is a parameter. */
export function callsParameter({ program }: Resolution, site: number): boolean {
  return program.op(program.origin(program.operand(site, 0))) === Op.Parameter;
}

/** The function in a library's wrapper, as in `const find = memoize((id) => …)`. */
function wrappedAt({ program, constants, calls }: Resolution, site: number): Invocation[] {
  const made = constants.definition(program.operand(site, 0));
  const fn =
    program.isCall(made) && !calls.targets.has(made)
      ? program.origin(program.argument(made, 0))
      : NONE;
  return program.op(fn) === Op.Function ? [{ site, fn, kind: 'inferred' }] : [];
}

/** The functions of the repository that a call runs. A wrapper's call of the handler runs none. */
export function targetsOf(r: Resolution, site: number): readonly Invocation[] {
  const { calls, entrances } = r;
  const targets = calls.targets
    .get(site)
    .filter(({ kind }) => kind !== 'guessed' && kind !== 'callback');
  if (!calls.targets.has(site)) return wrappedAt(r, site);
  const isPassed = callsParameter(r, site);
  const runsHandler =
    (isPassed || targets.length > 1) && targets.some(({ fn }) => entrances.runs(fn));
  return runsHandler || targets.length > MAX_TARGETS ? [] : targets;
}

/** Whether a wrapper or a middleware lets the request go on by this call. */
export function handsOn(r: Resolution, site: number): boolean {
  const name = r.program.spelling(site);
  const { program, calls, entrances } = r;
  const isAll = (at: number): boolean =>
    program.op(at) === Op.Spread && program.op(program.origin(program.operand(at, 0))) === Op.Rest;
  if (program.text(program.operand(site, 1)) === 'self') return false;
  const isPassed = callsParameter(r, site);
  const runsHandler = isPassed && calls.targets.get(site).some(({ fn }) => entrances.runs(fn));
  const takesNext = isPassed && program.arguments(site).some((at) => program.text(at) === 'next');
  return (
    runsHandler ||
    takesNext ||
    (Words.next.test(name) && isPassed) ||
    (entrances.runs(program.owner(site)) &&
      program.arguments(site).some(isAll) &&
      (!Names.check.test(name) || program.isCall(program.operand(site, 0))))
  );
}
