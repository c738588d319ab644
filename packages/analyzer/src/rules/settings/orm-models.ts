import { NONE, Op } from '@bug-hunter/code-index/internal';
import { classOf } from '../../program/structure.js';
import type { Resolution } from '../../resolve/resolution.js';

export interface Column {
  node: number;
  name: string;
  /** The class that declares it. */
  model: number;
}

export function columnsOf(r: Resolution): Column[] {
  const { program } = r;
  return program
    .nodes(Op.Define)
    .filter((node) => classOf(program, node) !== NONE)
    .filter((node) => {
      const made = program.origin(program.operand(node, 1));
      return program.isCall(made) && r.isA(program.operand(made, 0), 'OrmColumn');
    })
    .map((node) => ({ node, name: program.text(node), model: classOf(program, node) }));
}

/** The model that a call writes to, as in `User(…)` and `User.objects.filter(…).update(…)`. */
export function modelWrittenBy(r: Resolution, call: number, columns: readonly Column[]): number {
  const { program, constants } = r;
  const modelAt = (node: number): number =>
    columns.find(({ model }) => model === constants.definition(node))?.model ?? NONE;
  let at = program.operand(call, 0);
  if (!/^(?:create|update|get_or_create|update_or_create)$/.test(program.text(at)))
    return modelAt(at);
  while (program.op(at) === Op.Member || program.op(at) === Op.Call) {
    const isQuery = program.isCall(at) && program.spelling(at) === 'query';
    at = isQuery ? program.argument(at, 0) : program.operand(at, 0);
    if (modelAt(at) !== NONE) return modelAt(at);
  }
  return NONE;
}
