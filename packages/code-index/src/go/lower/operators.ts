import { Flag, Op, type Operator } from '../../ir/module-ir.js';
import type { Syntax } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import { seekFaults } from './faults.js';
import type { Lowering } from './lowering.js';
import { lowerAddress } from './pointers.js';

const COMPARISONS: readonly Operator[] = ['==', '!=', '<', '<=', '>', '>='];
/** Division is left out, as it rounds whole numbers. */
const ARITHMETIC: Readonly<Record<string, number>> = {
  '-': Flag.Subtracts,
  '*': Flag.Multiplies,
  '%': Flag.Remainder,
  '&': Flag.Intersects,
};

export function lowerUnary(cx: Lowering, node: Syntax): number {
  const { operator } = node;
  const operand = node.field('operand');
  if (operator === '&' && operand) return lowerAddress(cx, operand, node);
  if (/^-\d+$/.test(node.text)) return cx.add(Op.Number, node, undefined, node.text);
  const value = lowerExpression(cx, operand);
  if (operator === '*') return value;
  if (operator === '<-') return cx.add(Op.Index, node, [value]);
  return cx.operator(operator === '!' ? 'not' : 'arithmetic', node, [value]);
}

/** `a + b + c` may be too long for recursion, so its operators are taken innermost first. */
export function lowerBinary(cx: Lowering, node: Syntax): number {
  const isSum = node.operator === '+';
  const links: Syntax[] = [];
  let first: Syntax | undefined = node;
  for (; first?.type === 'binary_expression'; first = first.field('left')) {
    if ((first.operator === '+') !== isSum) break;
    links.push(first);
  }
  const start = lowerExpression(cx, first);
  if (!isSum)
    return links.reduceRight((left, link) => combine(cx, link, left, link.field('right')), start);
  const terms = links.reverse().map((link) => lowerExpression(cx, link.field('right')));
  return cx.add(Op.Concat, node, [start, ...terms]);
}

/** The value of `left OP right` or `left OP= right`. */
export function combine(
  cx: Lowering,
  node: Syntax,
  left: number,
  written: Syntax | undefined,
): number {
  if (node.operator === '&&' || node.operator === '||') {
    const operands = [left];
    const lowerRight = (): void => void operands.push(lowerExpression(cx, written));
    if (node.operator === '&&') cx.flow.branch(left, node, lowerRight);
    else cx.flow.branch(left, node, undefined, lowerRight);
    return cx.operator(node.operator === '&&' ? 'and' : 'or', node, operands);
  }
  seekFaults(cx, node);
  const operands = [left, lowerExpression(cx, written)];
  const comparison = COMPARISONS.find((one) => one === node.operator);
  if (comparison) return cx.operator(comparison, node, operands);
  const symbol = node.operator.replace(/=$/, '');
  if (symbol === '+') return cx.add(Op.Concat, node, operands);
  return cx.add(Op.Operator, node, operands, 'arithmetic', ARITHMETIC[symbol]);
}
