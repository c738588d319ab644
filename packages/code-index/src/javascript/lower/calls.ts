import { NONE, Op } from '../../ir/module-ir.js';
import { lastName, literalText, unwrap } from '../syntax.js';
import { Kind, ts } from '../typescript.js';
import { lowerExpression, templateParts } from './expressions.js';
import { inFunction, lowerFunction } from './functions.js';
import type { Lowering } from './lowering.js';
import { lowerModuleCall } from './module-calls.js';
import { applied, declare } from './types.js';

export function lowerArguments(cx: Lowering, values: readonly ts.Expression[]): number[] {
  return values.map((value) =>
    ts.isSpreadElement(value)
      ? cx.add(Op.Spread, value, [lowerExpression(cx, value.expression)])
      : lowerExpression(cx, value),
  );
}

export function lowerCall(cx: Lowering, node: ts.CallExpression): number {
  const callee = unwrap(node.expression);
  const special = lowerModuleCall(cx, node, callee) ?? lowerIndirectCall(cx, node, callee);
  return special ?? lowerPlainCall(cx, node);
}

function lowerPlainCall(cx: Lowering, node: ts.CallExpression): number {
  const callee = unwrap(node.expression);
  const operands = [...lowerCallee(cx, callee), ...lowerArguments(cx, node.arguments)];
  const call = cx.add(Op.Call, node, operands, undefined, cx.callFlags.get(node));
  // `container.get<Mailer>(key)` gives one, and `createContext<Mailer>()` holds one.
  const holder =
    node.typeArguments?.length === 1 ? applied(cx, node, NONE, node.typeArguments) : NONE;
  declare(cx, call, holder);
  declare(cx, call, cx.ir.operandsOf(holder)[1] ?? NONE);
  return call;
}

export function lowerTaggedTemplate(cx: Lowering, node: ts.TaggedTemplateExpression): number {
  if (lastName(node.tag) === 'raw' && node.tag.getText(cx.file) === 'String.raw') {
    return cx.add(Op.Concat, node, templateParts(cx, node.template, true));
  }
  const callee = lowerCallee(cx, unwrap(node.tag));
  const parts = templateParts(cx, node.template);
  const texts = parts.filter((_, position) => position % 2 === 0);
  const values = parts.filter((_, position) => position % 2 === 1);
  return cx.add(Op.Call, node, [...callee, cx.add(Op.Array, node.template, texts), ...values]);
}

function lowerCallee(cx: Lowering, callee: ts.Expression): [callee: number, receiver: number] {
  if (callee.kind === Kind.SuperKeyword && cx.frame.parentClass !== NONE) {
    return [cx.frame.parentClass, cx.frame.self];
  }
  // A container's `bind(key).to(value)` binds no function.
  if (ts.isPropertyAccessExpression(callee) && /^to(?!String)/.test(callee.name.text)) {
    const inner = callee.expression;
    if (ts.isCallExpression(inner) && lastName(inner.expression) === 'bind') {
      const binding = lowerPlainCall(cx, inner);
      return [cx.member(binding, callee.name.text, callee), binding];
    }
  }
  const value = lowerExpression(cx, callee);
  if (!ts.isPropertyAccessExpression(callee) && !ts.isElementAccessExpression(callee)) {
    return [value, NONE];
  }
  const isSuper = callee.expression.kind === Kind.SuperKeyword;
  return [value, isSuper ? cx.frame.self : (cx.ir.operandsOf(value)[0] ?? NONE)];
}

/** `call`, `apply` and `bind` become plain calls, so the callee keeps its identity. */
function lowerIndirectCall(
  cx: Lowering,
  node: ts.CallExpression,
  callee: ts.Expression,
): number | undefined {
  if (!ts.isPropertyAccessExpression(callee)) return undefined;
  const method = callee.name.text;
  if (method !== 'call' && method !== 'apply' && method !== 'bind') return undefined;
  const [first, ...rest] = node.arguments;
  // `socket.bind(80)` and `rpc.call('name')` are ordinary methods.
  if (!first || ts.isSpreadElement(first) || literalText(first) !== undefined) return undefined;
  if (method === 'apply' && rest.length > 1) return undefined;
  const target = unwrap(callee.expression);
  if (method === 'bind' && rest.length === 0 && ts.isFunctionExpression(target)) {
    return lowerFunction(cx, target, { self: lowerExpression(cx, first) });
  }
  const operands = [lowerExpression(cx, target), lowerExpression(cx, first)];
  if (method === 'apply') {
    const list = rest[0] && unwrap(rest[0]);
    if (list && ts.isArrayLiteralExpression(list)) {
      operands.push(...lowerArguments(cx, list.elements));
    } else if (list) {
      operands.push(cx.add(Op.Spread, list, [lowerExpression(cx, list)]));
    }
    return cx.add(Op.Call, node, operands);
  }
  operands.push(...lowerArguments(cx, rest));
  if (method === 'call') return cx.add(Op.Call, node, operands);
  if (rest.length === 0) return operands[0];
  const partial = cx.add(Op.Function, node, []);
  inFunction(cx, partial, node, {}, () => {
    const later = cx.add(Op.Spread, node, [cx.frame.arguments]);
    cx.add(Op.Return, node, [cx.add(Op.Call, node, [...operands, later])]);
  });
  return partial;
}
