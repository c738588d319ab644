import type { Node } from 'web-tree-sitter';
import { ARITHMETIC, Flag, Op, type Operator } from '../../ir/module-ir.js';
import { field, parts } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import { lowerPercent } from './formatting.js';
import type { Lowering } from './lowering.js';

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
  // A comprehension's element comes after its list, and stands for one turn only.
  const isWrittenOut = (term: number): boolean =>
    cx.ir.opOf(term) === Op.Array && cx.ir.operandsOf(term).every((element) => element < term);
  const elements = terms.flatMap((term) =>
    isWrittenOut(term) ? cx.ir.operandsOf(term) : [cx.add(Op.Spread, at, [term])],
  );
  return cx.add(Op.Array, at, elements);
}

/** The operators of `a + b + c`, innermost first. Such chains are too long for recursion. */
function chainOf(
  node: Node,
  isLink: (node: Node) => boolean,
): { first: Node | undefined; links: Node[] } {
  const links: Node[] = [];
  let first: Node | undefined = node;
  for (; first && isLink(first); first = field(first, 'left')) links.push(first);
  return { first, links: links.reverse() };
}

export function lowerBinary(cx: Lowering, node: Node): number {
  const isSum = symbolOf(node) === '+';
  const { first, links } = chainOf(
    node,
    (at) => at.type === 'binary_operator' && (symbolOf(at) === '+') === isSum,
  );
  const start = lowerExpression(cx, first);
  if (!isSum) return links.reduce((left, link) => combine(cx, link, left), start);
  return sum(cx, node, [start, ...links.map((link) => lowerExpression(cx, field(link, 'right')))]);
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
  if (symbol === '&')
    return cx.add(Op.Operator, node, [left, right], 'arithmetic', Flag.Intersects);
  if (symbol !== '|' || ![left, right].some((side) => cx.ir.opOf(cx.origin(side)) === Op.Object)) {
    return cx.add(Op.Operator, node, [left, right], 'arithmetic', ARITHMETIC[symbol]);
  }
  const merged = cx.add(Op.Object, node);
  for (const side of [left, right]) cx.add(Op.Copy, node, [merged, side]);
  return merged;
}

export function lowerBoolean(cx: Lowering, node: Node): number {
  const { first, links } = chainOf(node, ({ type }) => type === 'boolean_operator');
  return links.reduce((left, link) => shortCircuit(cx, link, left), lowerExpression(cx, first));
}

function shortCircuit(cx: Lowering, node: Node, left: number): number {
  const operator = symbolOf(node) === 'and' ? 'and' : 'or';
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

/** Follows `a if b else c if d else e` without recursion. */
export function lowerConditional(cx: Lowering, node: Node): number {
  const open: ((otherwise: number) => number)[] = [];
  let rest: Node | undefined = node;
  while (rest?.type === 'conditional_expression') {
    const link: Node = rest;
    const [whenTrue, condition, whenFalse] = parts(link);
    const values: number[] = [];
    const close = cx.flow.openElse(lowerExpression(cx, condition), cx.span(link), () => {
      values.push(cx.add(Op.Read, whenTrue ?? link, [lowerExpression(cx, whenTrue)]));
    });
    open.push((otherwise) => {
      values.push(cx.add(Op.Read, whenFalse ?? link, [otherwise]));
      close();
      return cx.add(Op.Read, link, values);
    });
    rest = whenFalse;
  }
  return open.reduceRight((value, finish) => finish(value), lowerExpression(cx, rest));
}
