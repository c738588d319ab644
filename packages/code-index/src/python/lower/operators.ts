import type { Node } from 'web-tree-sitter';
import { Op, type Operator } from '../../ir/module-ir.js';
import { lowerExpression } from './expressions.js';
import { lowerPercent } from './formatting.js';
import type { Lowering } from './lowering.js';
import { field, parts } from './syntax.js';

const COMPARISONS: ReadonlyMap<string, Operator> = new Map([
  ['==', '=='],
  ['is', '=='],
  ['!=', '!='],
  ['<>', '!='],
  ['is not', '!='],
  ['<', '<'],
  ['<=', '<='],
  ['>', '>'],
  ['>=', '>='],
]);

const symbolOf = (node: Node): string => field(node, 'operator')?.type ?? '';

/** `+` joins lists as well as texts. */
function sum(cx: Lowering, at: Node, terms: number[]): number {
  const isList = terms.some((term) => cx.ir.opOf(cx.origin(term)) === Op.Array);
  if (!isList) return cx.add(Op.Concat, at, terms);
  const elements = terms.flatMap((term) =>
    cx.ir.opOf(term) === Op.Array ? cx.ir.operandsOf(term) : [cx.add(Op.Spread, at, [term])],
  );
  return cx.add(Op.Array, at, elements);
}

/** Flattens `a + b + c` without recursion, as such chains can be thousands long. */
export function lowerBinary(cx: Lowering, node: Node): number {
  if (symbolOf(node) !== '+') return combine(cx, node, lowerExpression(cx, field(node, 'left')));
  const terms: (Node | undefined)[] = [];
  let rest: Node | undefined = node;
  for (; rest?.type === 'binary_operator' && symbolOf(rest) === '+'; rest = field(rest, 'left')) {
    terms.push(field(rest, 'right'));
  }
  const values = [...terms, rest].reverse().map((term) => lowerExpression(cx, term));
  return sum(cx, node, values);
}

/** The value of `left OP right` or `left OP= right`. */
export function combine(cx: Lowering, node: Node, left: number): number {
  const symbol = symbolOf(node).replace(/=$/, '');
  const right = lowerExpression(cx, field(node, 'right'));
  if (symbol === '+') return sum(cx, node, [left, right]);
  const isNumeric = [left, right].some((side) => cx.ir.opOf(side) === Op.Number);
  if (symbol === '%' && (!isNumeric || cx.textOf(left) !== undefined)) {
    return lowerPercent(cx, node, left, right);
  }
  if (symbol === '/' && !isNumeric) return cx.callMethod(left, '__truediv__', [right], node);
  if (symbol !== '|' || ![left, right].some((side) => cx.ir.opOf(cx.origin(side)) === Op.Object)) {
    return cx.operator('arithmetic', node, [left, right]);
  }
  const merged = cx.add(Op.Object, node);
  for (const side of [left, right]) cx.add(Op.Copy, node, [merged, side]);
  return merged;
}

export function lowerBoolean(cx: Lowering, node: Node): number {
  const operator = symbolOf(node) === 'and' ? 'and' : 'or';
  const left = lowerExpression(cx, field(node, 'left'));
  const operands = [left];
  const lowerRight = (): void => void operands.push(lowerExpression(cx, field(node, 'right')));
  if (operator === 'and') cx.flow.branch(left, cx.span(node), lowerRight);
  else cx.flow.branch(left, cx.span(node), undefined, lowerRight);
  return cx.operator(operator, node, operands);
}

/** `a < b < c` is `a < b and b < c`. */
export function lowerComparison(cx: Lowering, node: Node): number {
  const values = parts(node).map((part) => lowerExpression(cx, part));
  const tests = node.childrenForFieldName('operators').map((symbol, at) => {
    const operands = values.slice(at, at + 2);
    const known = COMPARISONS.get(symbol?.type ?? '');
    const test = cx.operator(known ?? 'in', node, operands);
    return symbol?.type === 'not in' ? cx.operator('not', node, [test]) : test;
  });
  const [first = cx.add(Op.Unknown, node), ...others] = tests;
  return others.reduce((left, right) => cx.operator('and', node, [left, right]), first);
}

export function lowerConditional(cx: Lowering, node: Node): number {
  const [whenTrue, condition, whenFalse] = parts(node);
  const values: number[] = [];
  const arm = (written: Node | undefined) => (): void => {
    values.push(cx.add(Op.Read, written ?? node, [lowerExpression(cx, written)]));
  };
  cx.flow.branch(lowerExpression(cx, condition), cx.span(node), arm(whenTrue), arm(whenFalse));
  return cx.add(Op.Read, node, values);
}
