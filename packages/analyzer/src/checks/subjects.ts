import { NONE, Op } from '@bug-hunter/code-index/internal';
import { isDigit } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import { all, type Knowledge, type Test } from './knowledge.js';

const MAX_DEPTH = 5;

/** A test of `node`, which also says something about the values that `node` was made from. */
export function about(
  r: Resolution,
  node: number,
  test: Test,
  via: readonly string[] = [],
  depth: number = 0,
): Knowledge | undefined {
  const { program, places, edges } = r;
  if (node === NONE) return undefined;
  const origin = program.origin(node);
  const op = program.op(origin);
  if (op === Op.String || op === Op.Number || op === Op.Literal) return undefined;
  const parts: (Knowledge | undefined)[] = [{ place: places.of(node), check: { ...test, via } }];
  if (depth >= MAX_DEPTH) return parts[0];
  const deeper = (inner: number, step?: string): void => {
    parts.push(about(r, inner, test, step === undefined ? via : [...via, step], depth + 1));
  };
  const first = program.operand(origin, 0);
  if (program.isCall(origin)) {
    const seen = new Set<number>();
    for (const { from, flow } of edges.into.get(origin)) {
      if (flow?.mode !== 'derived' || seen.has(from)) continue;
      seen.add(from);
      deeper(from, flow.cleans ? 'part' : flow.effect);
    }
    if (
      (test.is === 'prefixed' || (test.is === 'equal' && via.length > 0)) &&
      r.calls.targets.has(origin)
    ) {
      for (const value of program.arguments(origin)) deeper(value, 'call');
    }
  } else if (op === Op.Index || (op === Op.Member && isDigit(program.text(origin)))) {
    deeper(first, program.text(origin) === '0' ? 'part' : 'element');
  } else if (op === Op.Member && program.isCall(program.origin(first))) {
    deeper(first, `.${program.text(origin)}`);
  } else if (op === Op.Array && via.at(-1)?.startsWith('common-')) {
    for (const element of program.operands(origin)) deeper(element);
  } else if (op === Op.Concat && test.is === 'listed') {
    for (const part of program.operands(origin)) deeper(part);
  } else if (op === Op.Concat && test.is === 'prefixed') {
    deeper(first);
  } else if (op === Op.Operator && program.text(origin) === 'or') {
    deeper(first);
  }
  return all(parts);
}
