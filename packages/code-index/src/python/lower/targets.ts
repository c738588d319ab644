import type { Node } from 'web-tree-sitter';
import { Op } from '../../ir/module-ir.js';
import { field, lastName, parts } from '../syntax.js';
import { annotate, isScalarType } from './annotations.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';
import { combine } from './operators.js';

/** The field that `[key]` names, when the key is written out. */
export function fieldName(cx: Lowering, key: number): string | undefined {
  const isIndex = cx.ir.opOf(key) === Op.Number && /^\d+$/.test(cx.ir.nameOf(key));
  return isIndex ? cx.ir.nameOf(key) : cx.textOf(key);
}

/** Keys and attributes are both fields. */
export function storeAt(cx: Lowering, base: number, key: number, value: number, at: Node): void {
  const name = fieldName(cx, key);
  if (name === undefined) cx.add(Op.StoreIndex, at, [base, value, key]);
  else cx.add(Op.Store, at, [base, value], name);
}

export function assign(cx: Lowering, target: Node, value: number, at: Node): void {
  switch (target.type) {
    case 'identifier':
      // The value under its name, which rules about secrets and settings go by.
      return cx.write(target.text, cx.add(Op.Read, target, [value], target.text), at);
    case 'attribute':
      cx.add(Op.Store, at, [lowerExpression(cx, field(target, 'object')), value], lastName(target));
      return;
    case 'subscript': {
      const base = lowerExpression(cx, field(target, 'value'));
      return storeAt(cx, base, lowerExpression(cx, field(target, 'subscript')), value, at);
    }
    case 'as_pattern_target':
    case 'parenthesized_expression':
    case 'list_splat':
    case 'list_splat_pattern':
      return parts(target).forEach((inner) => assign(cx, inner, value, at));
    default:
      return unpack(cx, parts(target), value, at);
  }
}

function unpack(cx: Lowering, targets: readonly Node[], value: number, at: Node): void {
  let isOrdered = true;
  targets.forEach((target, position) => {
    const isRest = target.type.startsWith('list_splat');
    isOrdered &&= !isRest;
    const element = isOrdered
      ? cx.member(value, `${position}`, target)
      : cx.add(Op.Index, target, [value]);
    assign(cx, target, isRest ? cx.add(Op.Array, target, [element]) : element, at);
  });
}

export function lowerAssignment(cx: Lowering, node: Node): number {
  const [target, type, right] = ['left', 'type', 'right'].map((name) => field(node, name));
  let value: number;
  if (node.type === 'augmented_assignment') {
    value = combine(cx, node, lowerExpression(cx, target));
  } else if (right) {
    value = lowerExpression(cx, right, lastName(target));
  } else {
    value = cx.none(node);
  }
  // Validating libraries convert a declared field of a class to its type.
  if (cx.frame.body && isScalarType(type)) value = cx.operator('arithmetic', node, [value]);
  annotate(cx, value, type);
  if (target && (right || cx.frame.body)) assign(cx, target, value, node);
  return value;
}
