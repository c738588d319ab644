import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';

const MAX_CHAIN = 60;
const MAX_CALLERS = 400;

/** What is put in a field, in any value of its holder's type. */
function writtenTo({ program, types, places }: Resolution, member: number): number[] {
  const typesAt = (node: number): number[] => types.typesOf(program.operand(node, 0));
  const own = typesAt(member);
  const isSamePlace = (write: number): boolean =>
    places.of(program.operand(write, 0)) === places.of(program.operand(member, 0));
  return [Op.Define, Op.Store]
    .flatMap((op) => program.named(op, program.name(member)).slice(0, MAX_CHAIN))
    .filter((write) => typesAt(write).some((type) => own.includes(type)) || isSamePlace(write))
    .map((write) => program.operand(write, 1));
}

/**
 * The calls that have built the values `starts`, nearest first: through variables and fields, and
 * into the repository's functions that return or are handed one. It goes no further back than `isEnd`.
 */
export function callsBehind(
  r: Resolution,
  starts: readonly number[],
  isEnd?: (call: number) => boolean,
): number[] {
  const { program, calls } = r;
  const met = new Set<number>();
  const add = (nodes: readonly number[]): void => {
    for (const node of nodes.slice(0, MAX_CHAIN))
      if (node !== NONE && met.size < MAX_CHAIN)
        program.candidates(node).forEach((at) => met.add(at));
  };
  const isLibrarys = (node: number): boolean => r.pointsTo.tokens(node).some((token) => token < 0);
  add(starts);
  for (const at of met) {
    if (program.op(at) === Op.Member) add(writtenTo(r, at));
    else if (program.op(at) === Op.Parameter) {
      const callers = calls.callers.get(program.owner(at));
      // Rows may come from any caller's query, but a query is not built by all callers together.
      if (callers.length === 1 || isEnd)
        add(callers.slice(0, MAX_CHAIN).map(({ site }) => calls.argumentFor(site, at)));
    } else if (program.isCall(at) && !isEnd?.(at))
      add(
        calls.targets.has(at)
          ? [...calls.resultsOf(at), ...program.arguments(at).filter(isLibrarys)]
          : [program.operand(at, 1)],
      );
  }
  return [...met].filter((at) => program.isCall(at));
}

/** Each call of the wrappers that hand a parameter on to `node`, with what it gives for it. */
export function givenFor({ program, calls }: Resolution, node: number): [number, number][] {
  const parameters = new Set([program.origin(node)]);
  const found: [site: number, value: number][] = [];
  for (const parameter of parameters) {
    if (program.op(parameter) !== Op.Parameter) continue;
    for (const { site } of calls.callers.get(program.owner(parameter))) {
      if (found.length + parameters.size > MAX_CALLERS) return found;
      const value = calls.argumentFor(site, parameter);
      if (program.op(program.origin(value)) === Op.Parameter) parameters.add(program.origin(value));
      if (value !== NONE) found.push([site, value]);
    }
  }
  return found;
}
