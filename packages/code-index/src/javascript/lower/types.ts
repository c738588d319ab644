import { Form, NONE, Op } from '../../ir/module-ir.js';
import { hasModifier, literalText } from '../syntax.js';
import { Kind, ts } from '../typescript.js';
import type { Lowering } from './lowering.js';

/** Their values have the methods of their first argument. */
export const TRANSPARENT_TYPES: RegExp =
  /^(?:Promise|PromiseLike|Awaited|Readonly|Partial|Required|NonNullable|Pick|Omit|Exclude)$/;

type Declaration = ts.InterfaceDeclaration | ts.TypeAliasDeclaration;

export function isTypeDeclaration(node: ts.Node): node is Declaration {
  return ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
}

/** Types share the scopes of variables, under names that no variable can have. */
function typeNamed(cx: Lowering, name: string): number {
  return cx.variables.find(`type ${name}`)?.writes[0]?.value ?? NONE;
}

function nameType(cx: Lowering, name: string, type: number): void {
  cx.variables.write(cx.variables.declare(`type ${name}`, true), type);
}

/** Nothing is kept of a type that holds only plain data. */
function form(cx: Lowering, at: ts.Node, kind: Form, parts: number[], name?: string): number {
  const known = parts.filter((part) => part !== NONE);
  return known.length === 0 ? NONE : cx.add(Op.Type, at, known, name, kind);
}

/** Types may name each other in any order. Two interfaces of one name are one. */
export function hoistType(cx: Lowering, node: Declaration): void {
  const { text } = node.name;
  if (cx.variables.declare(`type ${text}`, true).writes.length === 0)
    nameType(cx, text, cx.add(Op.Type, node.name, [], text));
}

export function exportType(cx: Lowering, local: string, name: string, at: ts.Node): void {
  form(cx, at, Form.Exported, [typeNamed(cx, local)], name);
}

export function lowerTypeDeclaration(cx: Lowering, node: Declaration): void {
  const { text } = node.name;
  const declared = typeNamed(cx, text);
  if (declared === NONE) return;
  cx.variables.inScope(() => {
    declareTypeParameters(cx, node);
    const parts = ts.isTypeAliasDeclaration(node)
      ? [lowerType(cx, node.type)]
      : [...inheritedTypes(cx, node.heritageClauses), ...lowerMembers(cx, node.members)];
    for (const part of parts) if (part !== NONE) cx.ir.append(declared, part);
  });
  if (hasModifier(node, Kind.ExportKeyword))
    exportType(cx, text, hasModifier(node, Kind.DefaultKeyword) ? 'default' : text, node.name);
}

/** Those of a function or a class are known only by their bounds. */
export function declareTypeParameters(
  cx: Lowering,
  node: Declaration | ts.SignatureDeclaration | ts.ClassLikeDeclaration,
): void {
  node.typeParameters?.forEach((parameter, position) => {
    const name = isTypeDeclaration(node) ? `${position}` : undefined;
    const bounds = [parameter.constraint, parameter.default].map((type) => lowerType(cx, type));
    const known = bounds.filter((bound) => bound !== NONE);
    nameType(cx, parameter.name.text, cx.add(Op.Type, parameter, known, name, Form.Parameter));
  });
}

export function inheritedTypes(cx: Lowering, clauses: readonly ts.HeritageClause[] = []): number[] {
  return clauses.flatMap(({ types }) => types.map((type) => lowerType(cx, type)));
}

/** The type of a function that gives `result`. */
export function giving(cx: Lowering, result: ts.TypeNode | undefined): number {
  return result ? form(cx, result, Form.Field, [lowerType(cx, result)], '()') : NONE;
}

/** The type of an object with this member, which has no body. */
export function typeWith(cx: Lowering, member: ts.TypeElement | ts.ClassElement): number {
  if (ts.isCallSignatureDeclaration(member) || ts.isConstructSignatureDeclaration(member))
    return giving(cx, member.type);
  if (ts.isIndexSignatureDeclaration(member))
    return form(cx, member, Form.Field, [lowerType(cx, member.type)], '[]');
  const name = member.name && cx.propertyName(member.name);
  if (name === undefined) return NONE;
  const written = ts.isPropertySignature(member) && member.type ? member.type : member;
  if (
    ts.isMethodSignature(written) ||
    ts.isMethodDeclaration(written) ||
    ts.isFunctionTypeNode(written)
  ) {
    const isOptional = 'questionToken' in member && member.questionToken !== undefined;
    const kind = isOptional ? Form.Field : Form.Method;
    return cx.add(Op.Type, member, [giving(cx, written.type)], name, kind);
  }
  const isField = ts.isPropertySignature(member) || ts.isGetAccessor(member);
  return isField ? form(cx, member, Form.Field, [lowerType(cx, member.type)], name) : NONE;
}

function lowerMembers(cx: Lowering, members: readonly ts.TypeElement[]): number[] {
  return members.map((member) => typeWith(cx, member));
}

export function lowerEntityName(cx: Lowering, name: ts.EntityName | ts.Expression): number {
  if (ts.isIdentifier(name)) return cx.read(name.text, name);
  if (ts.isQualifiedName(name))
    return cx.member(lowerEntityName(cx, name.left), name.right.text, name);
  return ts.isPropertyAccessExpression(name)
    ? cx.member(lowerEntityName(cx, name.expression), name.name.text, name)
    : cx.add(Op.Unknown, name);
}

/** `Name<…>`, with its arguments. */
function lowerReference(
  cx: Lowering,
  name: ts.EntityName | ts.Expression,
  { typeArguments }: ts.NodeWithTypeArguments,
): number {
  const text = ts.isIdentifier(name) ? name.text : '';
  const own = typeNamed(cx, text);
  if (own === NONE && !cx.variables.find(text)) {
    if (TRANSPARENT_TYPES.test(text)) return lowerType(cx, typeArguments?.[0]);
    if (text === 'ReturnType' || text === 'InstanceType')
      return form(cx, name, Form.Part, [lowerType(cx, typeArguments?.[0])], '()');
  }
  const generic = own === NONE ? lowerEntityName(cx, name) : own;
  const type = applied(cx, name, generic, typeArguments);
  return type === NONE ? generic : type;
}

/** `NONE` when the arguments say nothing. */
export function applied(
  cx: Lowering,
  at: ts.Node,
  generic: number,
  typeArguments: readonly ts.TypeNode[] = [],
): number {
  const given = typeArguments.map((type) => lowerType(cx, type));
  return given.every((type) => type === NONE)
    ? NONE
    : cx.add(Op.Type, at, [generic, ...given], undefined, Form.Applied);
}

export function lowerType(cx: Lowering, type: ts.TypeNode | undefined): number {
  if (!type) return NONE;
  const each = (types: readonly (ts.TypeNode | undefined)[]): number[] =>
    types.map((part) => lowerType(cx, part));
  if (ts.isTypeReferenceNode(type)) return lowerReference(cx, type.typeName, type);
  if (ts.isExpressionWithTypeArguments(type)) return lowerReference(cx, type.expression, type);
  if (ts.isUnionTypeNode(type) || ts.isIntersectionTypeNode(type))
    return form(cx, type, Form.Union, each(type.types));
  if (ts.isTypeLiteralNode(type)) return form(cx, type, Form.Union, lowerMembers(cx, type.members));
  if (ts.isArrayTypeNode(type)) return form(cx, type, Form.Field, each([type.elementType]), '[]');
  if (ts.isTupleTypeNode(type)) return form(cx, type, Form.Field, each(type.elements), '[]');
  if (ts.isMappedTypeNode(type)) return form(cx, type, Form.Field, each([type.type]), '[]');
  if (ts.isFunctionTypeNode(type) || ts.isConstructorTypeNode(type)) return giving(cx, type.type);
  if (ts.isTypeQueryNode(type))
    return form(cx, type, Form.Like, [lowerEntityName(cx, type.exprName)]);
  if (ts.isIndexedAccessTypeNode(type)) {
    const key = ts.isLiteralTypeNode(type.indexType) ? literalText(type.indexType.literal) : '[]';
    return form(cx, type, Form.Part, each([type.objectType]), key);
  }
  const isReadonly = ts.isTypeOperatorNode(type) && type.operator === Kind.ReadonlyKeyword;
  return isReadonly || ts.isParenthesizedTypeNode(type) || ts.isNamedTupleMember(type)
    ? lowerType(cx, type.type)
    : NONE;
}

export function declare(cx: Lowering, value: number, type: number): void {
  if (type !== NONE) cx.ir.add(Op.Declare, cx.ir.spanOf(type), [value, type]);
}
