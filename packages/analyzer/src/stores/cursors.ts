import type { Resolution } from '../resolve/resolution.js';

/** The last `execute` on a cursor that comes before `node`, in the function of `node`. */
export function lastExecuteOn(
  { program, places, bodies }: Resolution,
  cursor: number,
  node: number,
): number | undefined {
  const runs = (at: number): boolean =>
    at < node &&
    program.isCall(at) &&
    program.spelling(at) === 'execute' &&
    places.of(program.operand(at, 1)) === places.of(cursor);
  return bodies.of(program.owner(node)).findLast(runs);
}
