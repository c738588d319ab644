import { NONE, Op } from '@bug-hunter/code-index/internal';
import { selectArguments, type Arguments } from '../models/selector.js';
import type { Program } from '../program/program.js';

/** Whether a call passes named arguments that it does not write out, as in `run(**options)`. */
export function isOpen(program: Program, site: number): boolean {
  return program.operands(program.keywords(site)).some((entry) => program.op(entry) === Op.Copy);
}

/** The arguments of a call, or the parameters of a function, that a model names. */
export function select(program: Program, node: number, selection: Arguments): number[] {
  const values = program.arguments(node);
  const chosen = selectArguments(selection, values.length).map((at) => values[at] ?? NONE);
  const { keyword } = selection;
  if (keyword === undefined) return chosen;
  let named: number;
  if (keyword === 'this') named = program.operand(node, 1);
  else if (keyword === '**') named = program.keywords(node);
  else named = program.keyword(node, keyword);
  return named === NONE ? chosen : [...chosen, named];
}
