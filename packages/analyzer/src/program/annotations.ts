import { Op } from '@bug-hunter/code-index/internal';
import type { Program } from './program.js';

/** The decorators of a parameter or a field are lowered right after it. */
const REACH = 200;

/** The calls that decorate a parameter or a field's value, as in `@Query('name') name`. */
export function decoratorsOf(program: Program, value: number): number[] {
  const calls: number[] = [];
  if (!program.isAnnotated(value)) return calls;
  for (let at = value + 1; at < Math.min(program.size, value + REACH); at++) {
    if (program.op(at) !== Op.Annotate || program.operand(at, 0) !== value) continue;
    if (program.isCall(program.operand(at, 1))) calls.push(program.operand(at, 1));
  }
  return calls;
}
