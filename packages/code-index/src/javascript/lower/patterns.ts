import { Flag, Op } from '../../ir/module-ir.js';
import { boundNames, unwrap } from '../syntax.js';
import { ts } from '../typescript.js';
import { annotate } from './annotations.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';

export function lowerDeclarations(cx: Lowering, list: ts.VariableDeclarationList): void {
  for (const { name, initializer, type } of list.declarations) {
    if (!initializer && !type) continue;
    const value = initializer
      ? lowerExpression(cx, initializer, ts.isIdentifier(name) ? name.text : undefined)
      : cx.none(name);
    annotate(cx, value, type);
    bind(cx, name, value);
  }
}

export function declareAndBind(cx: Lowering, name: ts.BindingName, value: number): void {
  for (const bound of boundNames(name)) cx.variables.declare(bound);
  bind(cx, name, value);
}

export function withDefault(cx: Lowering, value: number, fallback?: ts.Expression): number {
  if (!fallback) return value;
  return cx.add(Op.Read, fallback, [value, lowerExpression(cx, fallback)], undefined, Flag.Default);
}

/** Gives the names of a declaration their parts of `value`. */
export function bind(cx: Lowering, name: ts.BindingName, value: number): void {
  if (ts.isIdentifier(name)) return cx.write(name.text, value, name);
  name.elements.forEach((element, position) => {
    if (ts.isOmittedExpression(element)) return;
    let part: number;
    if (element.dotDotDotToken) part = remainder(cx, value, name, element);
    else if (ts.isArrayBindingPattern(name)) part = cx.member(value, String(position), element);
    else part = field(cx, value, element.propertyName ?? (element.name as ts.Identifier));
    bind(cx, element.name, withDefault(cx, part, element.initializer));
  });
}

/** Assigns to a variable, a field or a destructuring pattern. */
export function assign(cx: Lowering, target: ts.Expression, value: number, at: ts.Node): void {
  const node = unwrap(target);
  if (ts.isIdentifier(node)) {
    cx.write(node.text, value, node);
  } else if (ts.isPropertyAccessExpression(node)) {
    cx.add(Op.Store, at, [lowerExpression(cx, node.expression), value], node.name.text);
  } else if (ts.isElementAccessExpression(node)) {
    const base = lowerExpression(cx, node.expression);
    const name = cx.fieldName(node.argumentExpression);
    if (name !== undefined) cx.add(Op.Store, at, [base, value], name);
    else cx.add(Op.StoreIndex, at, [base, value, lowerExpression(cx, node.argumentExpression)]);
  } else if (ts.isBinaryExpression(node)) {
    assign(cx, node.left, withDefault(cx, value, node.right), node);
  } else if (ts.isArrayLiteralExpression(node)) {
    node.elements.forEach((element, position) => {
      if (ts.isSpreadElement(element)) {
        assign(cx, element.expression, remainder(cx, value, node, element), element);
      } else {
        assign(cx, element, cx.member(value, String(position), element), element);
      }
    });
  } else if (ts.isObjectLiteralExpression(node)) {
    for (const property of node.properties) assignProperty(cx, node, property, value);
  }
}

function assignProperty(
  cx: Lowering,
  pattern: ts.Node,
  property: ts.ObjectLiteralElementLike,
  value: number,
): void {
  if (ts.isSpreadAssignment(property)) {
    assign(cx, property.expression, remainder(cx, value, pattern, property), property);
  } else if (ts.isPropertyAssignment(property)) {
    assign(cx, property.initializer, field(cx, value, property.name), property);
  } else if (ts.isShorthandPropertyAssignment(property)) {
    const part = field(cx, value, property.name);
    const fallback = property.objectAssignmentInitializer;
    assign(cx, property.name, withDefault(cx, part, fallback), property);
  }
}

function field(cx: Lowering, base: number, key: ts.PropertyName): number {
  const name = cx.propertyName(key);
  if (name !== undefined) return cx.member(base, name, key);
  const { expression } = key as ts.ComputedPropertyName;
  return cx.add(Op.Index, key, [base, lowerExpression(cx, expression)]);
}

function remainder(cx: Lowering, value: number, pattern: ts.Node, at: ts.Node): number {
  if (ts.isArrayBindingPattern(pattern) || ts.isArrayLiteralExpression(pattern)) {
    return cx.add(Op.Array, at, [cx.add(Op.Spread, at, [value])]);
  }
  const object = cx.add(Op.Object, at);
  cx.add(Op.Copy, at, [object, value]);
  return object;
}
