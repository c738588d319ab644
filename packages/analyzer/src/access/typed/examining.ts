import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../../program/program.js';
import { CALLER, type Scope, type Term } from '../terms.js';
import type { Walk } from '../walk.js';

/** The value that a comparison takes together with nil, zero or an empty text; or `NONE`. */
export function emptied(program: Program, test: number): number {
  const [value = NONE, other = NONE] = program.operands(test);
  const isConstant = [Op.Literal, Op.Number, Op.String].includes(program.op(other));
  return isConstant && /^(?:null|0|)$/.test(program.text(other)) ? value : NONE;
}

/** Notes the inputs whose own values an operator looks at, since that may keep them from being chosen freely. */
export function examine(walk: Walk, node: number, parts: readonly Term[], scope: Scope): void {
  const { ledger, code } = walk;
  const { program } = code.r;
  const own = parts.reduce((sum, part) => sum | part.own, 0n) & ledger.inputs;
  if (own === 0n || scope.isPassed) return;
  const refuses = code.branches.refusalWith(node) !== NONE;
  const operator = program.text(node);
  // To refuse a false or an empty one is to ask for it.
  const isEmpty = emptied(program, node) !== NONE;
  if (refuses && (operator === 'not' || (isEmpty && operator === '=='))) return;
  if (isEmpty && !refuses) ledger.probed |= own;
  else ledger.examined |= own;
}

/** Whether a check returns with no error by what a stored record holds, whoever calls. */
export function passesByRecord(walk: Walk, exit: number, scope: Scope): boolean {
  const { ledger, code, calls } = walk;
  const { program } = code.r;
  const guard = program.guard(exit);
  const condition = program.operand(guard, 0);
  if (calls.length === 0 || program.arity(exit) !== 1 || !program.isBranch(guard)) return false;
  if (code.branches.refusalWith(condition) !== NONE || emptied(program, condition) !== NONE)
    return false;
  const { all } = walk.valueOf(condition, scope);
  return (all & CALLER) === 0n && ledger.uses.some(({ bit }) => (bit & all) !== 0n);
}
