import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import { conditionsOf } from '../program/structure.js';

const MAX_PARTS = 40;

/** Whether a condition is computed from the result of `call`. */
function restsOn(program: Program, condition: number, call: number): boolean {
  const parts = new Set([program.origin(condition)]);
  for (const part of parts) {
    if (part === call) return true;
    if (parts.size > MAX_PARTS || program.op(part) === Op.Function) continue;
    for (const inner of program.operands(part))
      if (inner !== NONE) parts.add(program.origin(inner));
  }
  return false;
}

/** The values whose truth a condition tests. */
export function testedIn(program: Program, condition: number): number[] {
  const node = program.origin(condition);
  const isLogical = program.op(node) === Op.Operator && /^(?:not|and|or)$/.test(program.text(node));
  return isLogical ? program.operands(node).flatMap((part) => testedIn(program, part)) : [node];
}

/** Whether `node` runs only after a branch on the result of `call`. An object is always true. */
export function followsVerdict(
  program: Program,
  node: number,
  call: number,
  givesObject: boolean,
): boolean {
  return conditionsOf(program, node)
    .flatMap((condition) => testedIn(program, condition))
    .some((part) => !(givesObject && part === call) && restsOn(program, part, call));
}
