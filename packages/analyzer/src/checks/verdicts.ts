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

/** Whether `node` runs only after a branch on the result of `call`. */
export function followsVerdict(program: Program, node: number, call: number): boolean {
  return conditionsOf(program, node).some((condition) => restsOn(program, condition, call));
}
