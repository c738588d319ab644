import { ARITHMETIC, Op, type Operator } from '../../ir/module-ir.js';
import { lastName } from '../syntax.js';
import { Kind, ts } from '../typescript.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';
import { assign } from './patterns.js';

const COMPARISONS: ReadonlyMap<ts.SyntaxKind, Operator> = new Map([
  [Kind.EqualsEqualsToken, '=='],
  [Kind.EqualsEqualsEqualsToken, '=='],
  [Kind.ExclamationEqualsToken, '!='],
  [Kind.ExclamationEqualsEqualsToken, '!='],
  [Kind.LessThanToken, '<'],
  [Kind.LessThanEqualsToken, '<='],
  [Kind.GreaterThanToken, '>'],
  [Kind.GreaterThanEqualsToken, '>='],
  [Kind.InKeyword, 'in'],
  [Kind.InstanceOfKeyword, 'instanceof'],
]);

export function lowerBinary(cx: Lowering, node: ts.BinaryExpression): number {
  const { kind } = node.operatorToken;
  if (kind === Kind.PlusToken) return lowerSum(cx, node);
  const assigns = kind >= Kind.FirstAssignment && kind <= Kind.LastAssignment;
  const value =
    kind === Kind.EqualsToken
      ? lowerExpression(cx, node.right, lastName(node.left))
      : combine(cx, node, lowerExpression(cx, node.left));
  if (assigns) assign(cx, node.left, value, node);
  return value;
}

function combine(cx: Lowering, node: ts.BinaryExpression, left: number): number {
  const { kind } = node.operatorToken;
  const operands = [left];
  const lowerRight = (): void => {
    operands.push(lowerExpression(cx, node.right));
  };
  switch (kind) {
    case Kind.AmpersandAmpersandToken:
    case Kind.AmpersandAmpersandEqualsToken:
      cx.flow.branch(left, cx.span(node), lowerRight);
      return cx.operator('and', node, operands);
    case Kind.BarBarToken:
    case Kind.BarBarEqualsToken:
    case Kind.QuestionQuestionToken:
    case Kind.QuestionQuestionEqualsToken:
      cx.flow.branch(left, cx.span(node), undefined, lowerRight);
      return cx.operator('or', node, operands);
    case Kind.CommaToken:
      return lowerExpression(cx, node.right);
    case Kind.PlusEqualsToken:
      lowerRight();
      return cx.add(Op.Concat, node, operands);
    default: {
      lowerRight();
      const flag = ARITHMETIC[ts.tokenToString(kind) ?? ''];
      return cx.add(Op.Operator, node, operands, COMPARISONS.get(kind) ?? 'arithmetic', flag);
    }
  }
}

/** Flattens `a + b + c` without recursion, as such chains can be thousands long. */
function lowerSum(cx: Lowering, node: ts.BinaryExpression): number {
  const terms: ts.Expression[] = [];
  let rest: ts.Expression = node;
  while (ts.isBinaryExpression(rest) && rest.operatorToken.kind === Kind.PlusToken) {
    terms.push(rest.right);
    rest = rest.left;
  }
  terms.push(rest);
  return cx.add(
    Op.Concat,
    node,
    terms.reverse().map((term) => lowerExpression(cx, term)),
  );
}

export function lowerUnary(cx: Lowering, node: ts.PrefixUnaryExpression): number {
  const { operator, operand } = node;
  if (operator === Kind.MinusToken && ts.isNumericLiteral(operand)) {
    return cx.add(Op.Number, node, undefined, `-${operand.text}`);
  }
  const operands = [lowerExpression(cx, operand)];
  if (operator === Kind.ExclamationToken) return cx.operator('not', node, operands);
  if (operator === Kind.TildeToken) return cx.operator('complement', node, operands);
  const value = cx.operator('arithmetic', node, operands);
  if (operator === Kind.PlusPlusToken || operator === Kind.MinusMinusToken) {
    assign(cx, operand, value, node);
  }
  return value;
}
