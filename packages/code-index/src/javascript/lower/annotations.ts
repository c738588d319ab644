import { Flag, NONE, Op } from '../../ir/module-ir.js';
import { decoratorsOf } from '../syntax.js';
import { ts } from '../typescript.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';

const Kind = ts.SyntaxKind;
const TRANSPARENT_TYPES = new Set(['Promise', 'Readonly', 'Partial', 'Required', 'NonNullable']);

/** A type annotation says which class or library a value comes from when no flow shows it. */
export function annotate(cx: Lowering, value: number, type: ts.TypeNode | undefined): void {
  if (!type) return;
  if (ts.isUnionTypeNode(type) || ts.isIntersectionTypeNode(type)) {
    for (const part of type.types) annotate(cx, value, part);
  } else if (ts.isTypeReferenceNode(type)) {
    const { typeName, typeArguments } = type;
    if (ts.isIdentifier(typeName) && TRANSPARENT_TYPES.has(typeName.text)) {
      annotate(cx, value, typeArguments?.[0]);
    } else {
      cx.add(Op.Annotate, type, [value, lowerEntityName(cx, typeName)]);
    }
  }
}

export function lowerEntityName(cx: Lowering, name: ts.EntityName): number {
  return ts.isIdentifier(name)
    ? cx.read(name.text, name)
    : cx.member(lowerEntityName(cx, name.left), name.right.text, name);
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
    cx.add(
      Op.Call,
      expression,
      [lowerExpression(cx, expression), NONE, value],
      undefined,
      Flag.Decorates,
    );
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
