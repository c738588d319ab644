import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';

const MAX_DEPTH = 6;

/** The fields that a request needs beside the one with the payload, each with a value that will do. */
export type Companions = ReadonlyMap<string, string | number>;

/** `req.body`, however often it is written out. */
function isSame(program: Program, first: number, second: number): boolean {
  const [a, b] = [program.origin(first), program.origin(second)];
  if (a === b) return a !== NONE;
  const isAlike =
    program.op(a) === Op.Member &&
    program.op(b) === Op.Member &&
    program.name(a) === program.name(b);
  return isAlike && isSame(program, program.operand(a, 0), program.operand(b, 0));
}

/** The part of the request from which `read` takes the field `name`. */
function holderOf(program: Program, read: number, name: string | undefined): number {
  for (let at = read; program.op(at) === Op.Member; at = program.origin(program.operand(at, 0)))
    if (program.text(at) === name) return program.operand(at, 0);
  return program.isCall(read) && program.spelling(read) === 'get' ? program.operand(read, 1) : read;
}

/** The fields beside the one that is read which the tests before `nodes` ask for, in the same function. */
export function companionsOf(
  program: Program,
  read: { node: number; fields: readonly string[] },
  nodes: readonly number[],
): Companions {
  const source = holderOf(program, read.node, read.fields[0]);
  const found = new Map<string, string | number>();

  function fieldAt(node: number): string | undefined {
    if (program.op(node) === Op.Member)
      return isSame(program, program.operand(node, 0), source) ? program.text(node) : undefined;
    const key =
      program.isCall(node) && program.spelling(node) === 'get' ? program.argument(node, 0) : NONE;
    return program.op(key) === Op.String && isSame(program, program.operand(node, 1), source)
      ? program.text(key)
      : undefined;
  }

  function need(test: number, truth: boolean, depth: number): void {
    const node = program.origin(test);
    if (node === NONE || depth > MAX_DEPTH) return;
    const field = fieldAt(node);
    const name = program.op(node) === Op.Operator ? program.text(node) : undefined;
    const operands = program.operands(node).map((at) => program.origin(at));
    if (field !== undefined) {
      if (truth && !found.has(field)) found.set(field, 1);
    } else if (name === 'not' || name === (truth ? 'and' : 'or')) {
      for (const at of operands) need(at, name === 'not' ? !truth : truth, depth + 1);
    } else if (name === (truth ? '==' : '!=')) {
      const compared = operands.map(fieldAt).find(Boolean);
      const text = operands.find((at) => program.op(at) === Op.String);
      if (compared && text !== undefined) found.set(compared, program.text(text));
    } else if (truth && program.isCall(node)) {
      // A record is found by its key.
      for (const at of program.arguments(node)) need(at, true, depth + 1);
    }
  }

  const fn = program.owner(read.node);
  const seen = new Set([NONE]);
  for (const node of nodes.filter((at) => at !== NONE && program.owner(at) === fn)) {
    for (let guard = program.guard(node); !seen.has(guard); guard = program.guard(guard)) {
      seen.add(guard);
      if (program.isBranch(guard))
        need(program.operand(guard, 0), program.flag(guard) === Branch.True, 0);
    }
  }
  return found;
}
