import { ts } from 'ts-morph';
import { bare, sourceOf, wrapped } from './source-file.js';

export type Call = ts.CallExpression | ts.NewExpression;
export type Access = ts.PropertyAccessExpression | ts.ElementAccessExpression;

/** The way from a value to a part of it, outermost first. */
export type Fields = readonly string[];
/** An element of a list, or a field whose name is computed. */
export const ANY = '*';

/** Each calls its callback with the elements of a list, before it returns. */
export const ITERATORS = /^(forEach|map|flatMap|filter|some|every|find|findIndex|findLast)$/;

export function isCall(node: ts.Node): node is Call {
  return ts.isCallExpression(node) || ts.isNewExpression(node);
}

export function isAccess(node: ts.Node): node is Access {
  return ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);
}

export function hasOperator(
  node: ts.Node,
  operator: RegExp,
): node is ts.BinaryExpression & { operatorToken: ts.Node } {
  return ts.isBinaryExpression(node) && operator.test(node.operatorToken.getText());
}

export const ASSIGNMENT = /^(\+|\|\||&&|\?\?)?=$/;

export function hasModifier(node: ts.Node, flag: ts.ModifierFlags): boolean {
  return (ts.getCombinedModifierFlags(node as ts.Declaration) & flag) !== 0;
}

export function keyOf(name: ts.Node | undefined): string {
  return name && (ts.isMemberName(name) || ts.isLiteralExpression(name)) ? name.text : ANY;
}

export function fieldOf(access: Access): string {
  if (ts.isPropertyAccessExpression(access)) return access.name.text;
  return ts.isStringLiteralLike(access.argumentExpression) ? access.argumentExpression.text : ANY;
}

/** The field that an element of a pattern takes; none for `...rest`. */
export function takenBy(element: ts.BindingElement): Fields {
  if (element.dotDotDotToken) return [];
  return [
    ts.isArrayBindingPattern(element.parent) ? ANY : keyOf(element.propertyName ?? element.name),
  ];
}

/** What is left of `fields` below `path`, if they start with it. */
export function below(path: Fields, fields: Fields): Fields | undefined {
  const fits = (name: string, at: number): boolean =>
    at < fields.length && (name === fields[at] || name === ANY || fields[at] === ANY);
  return path.every(fits) ? fields.slice(path.length) : undefined;
}

/** The name of the method or function that is called. */
export function calledName({ expression }: Call): string {
  const callee = bare(expression);
  return isAccess(callee) ? fieldOf(callee) : keyOf(callee);
}

export function receiverOf({ expression }: Call): ts.Node | undefined {
  const callee = bare(expression);
  return isAccess(callee) ? callee.expression : undefined;
}

/** The call of which `node` is an argument. */
export function callTaking(node: ts.Node): Call | undefined {
  const argument = wrapped(node);
  const { parent } = argument;
  return isCall(parent) && parent.arguments?.some((one) => one === argument) ? parent : undefined;
}

/** The call of which `node` is the callee. */
export function callOf(node: ts.Node): Call | undefined {
  const callee = wrapped(node);
  return isCall(callee.parent) && callee.parent.expression === callee ? callee.parent : undefined;
}

/** The call of a method of `node`. */
export function methodCallOn(node: ts.Node): Call | undefined {
  const { parent } = wrapped(node);
  return isAccess(parent) && bare(parent.expression) === bare(node) ? callOf(parent) : undefined;
}

export function functionAround(node: ts.Node): ts.SignatureDeclaration | undefined {
  return ts.findAncestor(node.parent, ts.isFunctionLike);
}

/** The function whose result is `node`. */
export function returnerOf(node: ts.Node): ts.SignatureDeclaration | undefined {
  const { parent } = wrapped(node);
  if (ts.isArrowFunction(parent)) return parent.body === wrapped(node) ? parent : undefined;
  return ts.isReturnStatement(parent) ? functionAround(parent) : undefined;
}

export function resultsOf(fn: ts.SignatureDeclaration): ts.Node[] {
  if (ts.isArrowFunction(fn) && !ts.isBlock(fn.body)) return [fn.body];
  return sourceOf(fn)
    .all(ts.isReturnStatement, fn)
    .flatMap((one) => (functionAround(one) === fn && one.expression) || []);
}

/** The class or the object that `this` stands for at `node`. */
export function ownerOfThis(
  node: ts.Node,
): ts.ClassLikeDeclaration | ts.ObjectLiteralExpression | undefined {
  const member = ts.findAncestor(
    node.parent,
    (one) => ts.isClassElement(one) || (ts.isFunctionLike(one) && !ts.isArrowFunction(one)),
  );
  const parent = member?.parent;
  const owner = parent && ts.isPropertyAssignment(parent) ? parent.parent : parent;
  return owner && (ts.isClassLike(owner) || ts.isObjectLiteralExpression(owner))
    ? owner
    : undefined;
}

export function isThis(node: ts.Node): node is ts.ThisExpression {
  return node.kind === ts.SyntaxKind.ThisKeyword;
}

export function encloses(outer: ts.Node, inner: ts.Node): boolean {
  return ts.findAncestor(inner, (one) => one === outer) !== undefined;
}
