import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../../program/program.js';

/**
 * The nodes of a function that may run after `site` with no further choice than to pass the tests
 * that would leave it. `nodes` are the function's, in order.
 */
export function goingOnFrom(program: Program, nodes: Iterable<number>, site: number): number[] {
  const open = new Set([NONE]);
  for (let at = program.guard(site); at !== NONE; at = program.guard(at)) open.add(at);
  const taken = new Set([...open].map((guard) => program.operand(guard, 0)));
  /** The guards that every way from `site` passes. */
  const sure = new Set(open);
  const found: number[] = [];
  for (const node of nodes) {
    if (node <= site || !open.has(program.guard(node))) continue;
    const op = program.op(node);
    if (op === Op.Return || op === Op.Throw) {
      if (sure.has(program.guard(node))) break;
    } else if (op === Op.Either) {
      if (program.operands(node).some((guard) => open.has(guard))) open.add(node);
    } else if (op !== Op.Guard) found.push(node);
    else if (!program.isBranch(node)) {
      open.add(node);
      if (sure.has(program.guard(node))) sure.add(node);
    } else if (!taken.has(program.operand(node, 0))) open.add(node);
  }
  return found;
}
