import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';

const MAX_STEPS = 4;
const MAX_USES = 12;
const BUILDS = /^(?:(?:join|append|resolve)-path|format|fill)$/;

/**
 * A text is often built first and its input checked afterwards. For a value that only goes into such
 * a text, these are the places where the text is used, at which the value's checks count too.
 */
export function laterUses(r: Resolution, node: number): number[] {
  const { program, uses, library } = r;
  let built = node;
  for (let steps = 0; steps < MAX_STEPS; steps++) {
    const next = builtFrom(r, built);
    if (next === NONE) break;
    built = next;
  }
  if (built === node) return [];
  // Python's assignment is a read of its own.
  const [named = NONE, other] = uses.of(built);
  const isAssigned =
    other === undefined &&
    program.op(named) === Op.Read &&
    program.start(named) < program.start(built);
  const reads = uses.of(isAssigned ? named : built);
  const isVariable = (at: number): boolean =>
    program.op(at) === Op.Read &&
    program.arity(at) === 1 &&
    program.isInside(at, program.owner(node));
  if (reads.length > MAX_USES || !reads.every(isVariable)) return [];
  return reads.filter((read) => !uses.of(read).some((user) => library.guards.has(user)));
}

/** The text that is all that a value is used for, or `NONE`. */
function builtFrom({ program, uses, edges, calls, language }: Resolution, value: number): number {
  if (uses.count(value) > 2) return NONE;
  // The receiver of a call is also the holder of its method.
  const [user = NONE, other] = uses
    .of(value)
    .filter(
      (at, _, users) =>
        !users.some((call) => program.isCall(call) && program.operand(call, 0) === at),
    );
  if (other !== undefined || calls.targets.has(user)) return NONE;
  const isBuilding = (effect: string = ''): boolean =>
    BUILDS.test(effect) || (language.isTyped && effect === 'normalize');
  const builds =
    program.op(user) === Op.Concat ||
    edges.into.get(user).some(({ from, flow }) => from === value && isBuilding(flow?.effect));
  return builds ? user : NONE;
}
