import { Form, NONE, Op } from '../../ir/module-ir.js';
import { decoratorsOf } from '../syntax.js';
import { Kind, ts } from '../typescript.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';
import { TRANSPARENT_TYPES, declare, lowerType } from './types.js';

/** A type annotation says which class or library a value comes from when no flow shows it. */
export function annotate(cx: Lowering, value: number, type: ts.TypeNode | undefined): void {
  if (!type) return;
  if (ts.isUnionTypeNode(type) || ts.isIntersectionTypeNode(type)) {
    for (const part of type.types) annotate(cx, value, part);
    return;
  }
  const name = ts.isTypeReferenceNode(type) && ts.isIdentifier(type.typeName) && type.typeName.text;
  if (name && TRANSPARENT_TYPES.test(name)) return annotate(cx, value, type.typeArguments?.[0]);
  const lowered = lowerType(cx, type);
  const isForm = cx.ir.opOf(lowered) === Op.Type;
  if (isForm) declare(cx, value, lowered);
  const isApplied = isForm && cx.ir.flagOf(lowered) === Form.Applied;
  const named = isApplied ? (cx.ir.operandsOf(lowered)[0] ?? NONE) : lowered;
  if (named !== NONE && cx.ir.opOf(named) !== Op.Type) cx.add(Op.Annotate, type, [value, named]);
}

/** A decorator on a parameter or a field supplies its value. */
export function annotateByDecorators(cx: Lowering, value: number, declaration: ts.Node): void {
  for (const { expression } of decoratorsOf(declaration)) {
    cx.add(Op.Annotate, expression, [value, lowerExpression(cx, expression)]);
  }
}

/** A decorator on a class or a method is called with it. */
export function applyDecorators(cx: Lowering, value: number, declaration: ts.Node): void {
  for (const { expression } of decoratorsOf(declaration)) {
    cx.implicitCall('Decorates', expression, [lowerExpression(cx, expression), NONE, value]);
  }
}

/** True when no free text fits the type. */
export function isScalarType(type: ts.TypeNode | undefined): boolean {
  if (!type) return false;
  if (ts.isUnionTypeNode(type)) return type.types.every(isScalarType);
  if (ts.isArrayTypeNode(type)) return isScalarType(type.elementType);
  return (
    type.kind === Kind.NumberKeyword ||
    type.kind === Kind.BooleanKeyword ||
    type.kind === Kind.BigIntKeyword ||
    type.kind === Kind.UndefinedKeyword ||
    type.kind === Kind.LiteralType
  );
}
