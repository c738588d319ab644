import { NONE, Op, Branch } from '@bug-hunter/code-index/internal';
import type { Program } from './program.js';

/** The nodes of a function, those of the functions inside it included. */
export function nodesIn(program: Program, fn: number): number[] {
  const nodes: number[] = [];
  for (let at = fn + 1; at < program.size && program.owner(at) !== NONE; at++) {
    if (program.isInside(at, fn)) nodes.push(at);
    else if (program.start(at) >= program.end(fn)) break;
  }
  return nodes;
}

/** Each `a == b` and `a != b`, once from either side. */
export function comparisons(program: Program): { node: number; one: number; other: number }[] {
  return program
    .nodes(Op.Operator)
    .filter((node) => /^[!=]=$/.test(program.text(node)))
    .flatMap((node) => {
      const [left = NONE, right = NONE] = program.operands(node);
      return [
        { node, one: left, other: right },
        { node, one: right, other: left },
      ];
    });
}

/** The branches that lead to a node, in its own function and those around it. */
export function branchesTo(program: Program, node: number): number[] {
  const branches: number[] = [];
  for (let at = node; at !== NONE; at = program.owner(at)) {
    for (let guard = program.guard(at); guard !== NONE; guard = program.guard(guard)) {
      if (program.flag(guard) === Branch.Completed) continue;
      branches.push(...(program.op(guard) === Op.Either ? program.operands(guard) : [guard]));
    }
  }
  return branches.filter((branch) => program.flag(branch) !== Branch.Completed);
}

export function conditionsOf(program: Program, node: number): number[] {
  return branchesTo(program, node).map((branch) => program.operand(branch, 0));
}

/** The class in whose body a `Define` stands, or `NONE`. */
export function classOf(program: Program, define: number): number {
  const holder = program.operand(define, 0);
  return program.text(holder) === 'prototype' ? program.operand(holder, 0) : NONE;
}

/** The `text` of both `text.split()` and `shlex.split(text)`. */
export function subjectOf(program: Program, call: number): number {
  const receiver = program.operand(call, 1);
  const isFunction = receiver === NONE || program.op(program.origin(receiver)) === Op.Import;
  return isFunction ? program.argument(call, 0) : receiver;
}

/** Whether a name or a text in the function fits. */
export function mentions(program: Program, fn: number, words: RegExp): boolean {
  return nodesIn(program, fn).some((at) => words.test(program.text(at)));
}

/** The node at the top of its module that holds this one, or itself if it stands there. */
export function topLevelOf(program: Program, node: number): number {
  const { base } = program.moduleOf(node);
  let at = node;
  while (at !== NONE && program.owner(at) !== base) at = program.owner(at);
  return at;
}
