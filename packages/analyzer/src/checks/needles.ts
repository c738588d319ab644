import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';

const MAX_ELEMENTS = 40;

/** The list of which a value is each element in turn, in a loop or a callback; or `NONE`. */
function listOf({ program, calls }: Resolution, element: number): number {
  if (program.isElement(element)) return program.operand(element, 0);
  if (program.op(element) !== Op.Parameter || calls.position(element) !== 0) return NONE;
  const [call, other] = calls.callers.get(program.owner(element));
  const isEach = call?.kind === 'callback' && /^(?:some|find)$/.test(program.spelling(call.site));
  return isEach && !other ? program.operand(call.site, 1) : NONE;
}

/** The elements of a list or a set that is written out. */
function elementsIn({ program, constants }: Resolution, value: number): number[] | undefined {
  const made = constants.definition(value);
  const isSet =
    program.isCall(made) && /^(?:Set|set|frozenset|tuple)$/.test(program.spelling(made));
  const list = isSet ? constants.definition(program.argument(made, 0)) : made;
  const elements = program.op(list) === Op.Array ? program.operands(list) : [];
  const isPlain = elements.every((at) => program.op(at) !== Op.Spread);
  return isPlain && elements.length > 0 && elements.length <= MAX_ELEMENTS ? elements : undefined;
}

/** What a test may have found: the value, or each element of the list that it runs over. */
export function needlesOf(r: Resolution, value: number): number[] {
  return elementsIn(r, listOf(r, r.program.origin(value))) ?? [value];
}

/** Whether code cuts or tests a value, as it does to give `*.example.com` a meaning. */
export function isWorkedOn({ program, uses }: Resolution, value: number): boolean {
  const made = program.origin(value);
  const isPart = (at: number): boolean =>
    program.op(at) === Op.Member || program.op(at) === Op.Index;
  const reads = [made, ...uses.of(made).filter((at) => program.op(at) === Op.Read)];
  return (
    program.isCall(made) ||
    reads.some((read) => uses.of(read).some((at) => isPart(at) && program.operand(at, 0) === read))
  );
}
