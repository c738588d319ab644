import { boundNames, unwrap } from '../syntax.js';
import { Kind, ts } from '../typescript.js';

export const EQUAL: readonly string[] = ['==', '==='];
export const UNEQUAL: readonly string[] = ['!=', '!=='];
export const EQUALITY: readonly string[] = [...EQUAL, ...UNEQUAL];
export const BELOW: readonly string[] = ['<', '<='];
export const ABOVE: readonly string[] = ['>', '>='];
export const ORDER: readonly string[] = [...BELOW, ...ABOVE];
export const COMPARISON: readonly string[] = [...EQUALITY, ...ORDER];
export const LOGICAL: readonly string[] = ['&&', '||'];

export function operatorOf({ operatorToken }: ts.BinaryExpression): string {
  return ts.tokenToString(operatorToken.kind) ?? '';
}

/** The node, if it applies one of these operators. */
export function binary(
  node: ts.Node | undefined,
  operators: readonly string[],
): ts.BinaryExpression | undefined {
  const inner = node && unwrap(node as ts.Expression);
  if (inner?.kind !== Kind.BinaryExpression) return undefined;
  const found = inner as ts.BinaryExpression;
  return operators.includes(operatorOf(found)) ? found : undefined;
}

/** `a`, `this.a.b` or `a[i]` as text; undefined for anything that computes. */
export function pathOf(node: ts.Node): string | undefined {
  const inner = unwrap(node as ts.Expression);
  if (inner.kind === Kind.Identifier) return (inner as ts.Identifier).text;
  if (inner.kind === Kind.ThisKeyword) return 'this';
  if (inner.kind !== Kind.PropertyAccessExpression && inner.kind !== Kind.ElementAccessExpression)
    return undefined;
  const access = inner as ts.AccessExpression;
  const base = pathOf(access.expression);
  if (base === undefined) return undefined;
  if (ts.isPropertyAccessExpression(access)) return `${base}.${access.name.text}`;
  const key = constantOf(access.argumentExpression) ?? pathOf(access.argumentExpression);
  return key && `${base}[${key}]`;
}

/** The variable that a path starts at. */
export function rootOf(path: string): string {
  return path.split(/[.[]/, 1)[0] ?? path;
}

/** A string or number that is written out, in a form that tells `1` from `'1'`. */
export function constantOf(node: ts.Expression): string | undefined {
  const inner = unwrap(node);
  if (ts.isNumericLiteral(inner)) return inner.text;
  return ts.isStringLiteralLike(inner) ? JSON.stringify(inner.text) : undefined;
}

export function methodCall(
  node: ts.Node,
): { receiver: ts.Expression; name: string; values: readonly ts.Expression[] } | undefined {
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression))
    return undefined;
  const { expression, name } = node.expression;
  return { receiver: expression, name: name.text, values: node.arguments };
}

/** What the node assigns to, increments or decrements. */
export function writeTarget(node: ts.Node): ts.Expression | undefined {
  if (node.kind === Kind.BinaryExpression) {
    const { left, operatorToken } = node as ts.BinaryExpression;
    const { kind } = operatorToken;
    return kind >= Kind.FirstAssignment && kind <= Kind.LastAssignment ? left : undefined;
  }
  if (node.kind !== Kind.PrefixUnaryExpression && node.kind !== Kind.PostfixUnaryExpression)
    return undefined;
  const { operator, operand } = node as ts.PrefixUnaryExpression;
  return operator === Kind.PlusPlusToken || operator === Kind.MinusMinusToken ? operand : undefined;
}

/** Whether the code inside the node runs at another time than the code around it. */
export function isDeferred({ kind }: ts.Node): boolean {
  switch (kind) {
    case Kind.ArrowFunction:
    case Kind.FunctionExpression:
    case Kind.FunctionDeclaration:
    case Kind.MethodDeclaration:
    case Kind.Constructor:
    case Kind.GetAccessor:
    case Kind.SetAccessor:
    case Kind.PropertyDeclaration:
      return true;
    default:
      return false;
  }
}

type Test = (node: ts.Node, parent: ts.Node) => unknown;

/** The first node that passes the test, outside nested functions. The root is its own parent. */
export function search(root: ts.Node, test: Test, parent: ts.Node = root): ts.Node | undefined {
  if (isDeferred(root)) return undefined;
  return test(root, parent) ? root : ts.forEachChild(root, (child) => search(child, test, root));
}

/** Whether an identifier stands for a variable's value, and is no declaration, key or label. */
export function isReference(node: ts.Node, parent: ts.Node): boolean {
  if (ts.isShorthandPropertyAssignment(parent)) return true;
  const { name, propertyName, label, tagName } = parent as unknown as Record<string, unknown>;
  return node !== name && node !== propertyName && node !== label && node !== tagName;
}

export function mentions(root: ts.Node, name: string): boolean {
  return !!search(
    root,
    (node, parent) => ts.isIdentifier(node) && node.text === name && isReference(node, parent),
  );
}

export function writes(root: ts.Node, name: string): boolean {
  return !!search(root, (node) => {
    const target = writeTarget(node);
    if (!target) return false;
    const path = pathOf(target);
    return path === undefined ? mentions(target, name) : path === name;
  });
}

export function declares(root: ts.Node, name: string): boolean {
  return !!search(
    root,
    (node) => ts.isVariableDeclaration(node) && boundNames(node.name).includes(name),
  );
}

export function isExit(node: ts.Node): boolean {
  return ts.isReturnStatement(node) || ts.isThrowStatement(node) || ts.isBreakStatement(node);
}

/** Whether the node may run other code or change something. */
export function hasEffect(node: ts.Node): boolean {
  switch (node.kind) {
    case Kind.CallExpression:
    case Kind.NewExpression:
    case Kind.TaggedTemplateExpression:
    case Kind.AwaitExpression:
    case Kind.YieldExpression:
    case Kind.DeleteExpression:
      return true;
    default:
      return writeTarget(node) !== undefined;
  }
}

/** The expression that decides which way the node goes. */
export function conditionOf(node: ts.Node): ts.Expression | undefined {
  switch (node.kind) {
    case Kind.IfStatement:
    case Kind.WhileStatement:
    case Kind.DoStatement:
      return (node as ts.IfStatement).expression;
    case Kind.ForStatement:
    case Kind.ConditionalExpression:
      return (node as ts.ForStatement).condition;
    default:
      return undefined;
  }
}

export function negated(node: ts.Node): ts.Expression | undefined {
  return ts.isPrefixUnaryExpression(node) && node.operator === Kind.ExclamationToken
    ? node.operand
    : undefined;
}

/** The operands of a chain of these operators. */
export function termsOf(
  node: ts.Expression,
  operators: readonly string[],
  terms: ts.Expression[] = [],
): ts.Expression[] {
  const chain = binary(node, operators);
  if (!chain) terms.push(unwrap(node));
  else for (const side of [chain.left, chain.right]) termsOf(side, operators, terms);
  return terms;
}

export interface Counter {
  name: string;
  rises: boolean;
  test: ts.BinaryExpression;
}

/** The counter of a loop that compares it with a bound and changes it in its header alone. */
export function counterOf({ incrementor: step, condition }: ts.ForStatement): Counter | undefined {
  const target = step && writeTarget(step);
  const test = binary(condition, ORDER);
  if (!step || !target || !test || !ts.isIdentifier(target) || pathOf(test.left) !== target.text)
    return undefined;
  const jump = binary(step, ['+=', '-=']);
  if (ts.isBinaryExpression(step) && !(jump && ts.isNumericLiteral(jump.right))) return undefined;
  const operator = ts.tokenToString(
    jump?.operatorToken.kind ?? (step as ts.PostfixUnaryExpression).operator,
  );
  const rises = operator === '++' || operator === '+=';
  return { name: target.text, rises, test };
}

export function isSteady({ name }: Counter, { statement }: ts.ForStatement): boolean {
  return !writes(statement, name) && !declares(statement, name);
}
