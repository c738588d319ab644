import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../../program/program.js';

const ERROR = /^(?:e|err\w*|Err|Error|\w+Err(?:or)?)$/;

/** Whether a value is called an error. */
export function isError(program: Program, node: number): boolean {
  return ERROR.test(program.spelling(node));
}

/** Whether a guard holds only where a call has failed: inside `if err != nil`. */
export function isFailure(program: Program, guard: number): boolean {
  if (!program.isBranch(guard)) return false;
  const test = program.operand(guard, 0);
  const [value = NONE, other = NONE] = program.operands(test);
  const operator = program.flag(guard) === Branch.True ? '!=' : '==';
  return (
    program.is(test, Op.Operator, operator) &&
    program.is(other, Op.Literal, 'null') &&
    isError(program, value)
  );
}

/** The guards among a function's nodes that hold only after a failure. */
export function failedGuards(program: Program, nodes: Iterable<number>): Set<number> {
  const failed = new Set<number>();
  for (const node of nodes) {
    const isGuard = program.op(node) === Op.Guard || program.op(node) === Op.Either;
    if (isGuard && (failed.has(program.guard(node)) || isFailure(program, node))) failed.add(node);
  }
  return failed;
}
