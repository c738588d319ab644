import type { CodeSymbol } from '../language.js';
import { ts } from './typescript.js';

const K = ts.SyntaxKind;

/** A node that gives a name to something. */
export interface Declaration {
  name: string;
  kind: CodeSymbol['kind'];
  /** The function or class that is being named, which is then no symbol of its own. */
  value?: ts.Node | undefined;
  /** What the name hangs on: `Archive` in `Archive.prototype.create = ...`. */
  owner?: string | undefined;
  /** Set when the node itself exports it, as `exports.a = ...` does. */
  exported?: boolean;
}

/** `inFunction` leaves out plain values, which matter only at the top of a file. */
export function declarationOf(node: ts.Node, inFunction: boolean): Declaration | undefined {
  const {
    name: nameNode,
    initializer,
    body,
  } = node as { name?: ts.Node; initializer?: ts.Expression; body?: ts.Node };
  switch (node.kind) {
    case K.FunctionDeclaration:
      return body && { name: nameOf(nameNode) ?? 'default', kind: 'function' };
    case K.ClassDeclaration:
      return { name: nameOf(nameNode) ?? 'default', kind: 'class' };
    case K.Constructor:
      return body && { name: 'constructor', kind: 'method' };
    case K.MethodDeclaration:
    case K.GetAccessor:
    case K.SetAccessor:
      return body && named(nameNode, 'method');
    case K.FunctionExpression:
      return named(nameNode, 'function');
    case K.ClassExpression:
      return named(nameNode, 'class');
    case K.InterfaceDeclaration:
    case K.TypeAliasDeclaration:
    case K.EnumDeclaration:
      return named(nameNode, 'type');
    case K.ModuleDeclaration:
      return named(nameNode, 'namespace');
    case K.VariableDeclaration:
      if (initializer && isRequire(initializer)) return undefined;
      return (
        bound(nameOf(nameNode), initializer, 'function') ??
        (inFunction ? undefined : named(nameNode, 'variable'))
      );
    case K.PropertyDeclaration:
    case K.PropertyAssignment:
      return bound(nameOf(nameNode), initializer, 'method');
    case K.ExportAssignment:
      return exportedValue((node as ts.ExportAssignment).expression);
    case K.BinaryExpression:
      return assigned(node as ts.BinaryExpression);
    default:
      return undefined;
  }
}

/** The local names that a node exports: `export { a }`, `export default a`, `module.exports = { a }`. */
export function exportedNames(node: ts.Node): string[] {
  if (node.kind === K.ExportDeclaration) {
    const { exportClause, moduleSpecifier } = node as ts.ExportDeclaration;
    if (moduleSpecifier || exportClause?.kind !== K.NamedExports) return [];
    return exportClause.elements.map((element) => (element.propertyName ?? element.name).text);
  }
  if (node.kind === K.ExportAssignment) return namesIn((node as ts.ExportAssignment).expression);
  if (!isAssignment(node)) return [];
  return isExportTarget(dottedName(node.left)) ? namesIn(node.right) : [];
}

function namesIn(expression: ts.Expression): string[] {
  const value = unwrap(expression);
  if (ts.isIdentifier(value)) return [value.text];
  if (!ts.isObjectLiteralExpression(value)) return [];
  return value.properties.flatMap((property) => {
    const alias = ts.isPropertyAssignment(property) && ts.isIdentifier(property.initializer);
    return nameOf(alias ? property.initializer : property.name) ?? [];
  });
}

function assigned(node: ts.BinaryExpression): Declaration | undefined {
  if (!isAssignment(node)) return undefined;
  const parts = dottedName(node.left);
  if (parts.join('.') === 'module.exports') return exportedValue(node.right);
  const exported = isExportTarget(parts);
  const owners = exported
    ? []
    : parts.slice(0, -1).filter((part) => part !== 'prototype' && part !== 'this');
  const declaration = bound(
    parts.at(-1),
    node.right,
    exported || parts.length === 1 ? 'function' : 'method',
  );
  return declaration && { ...declaration, exported, owner: owners.join('.') || undefined };
}

function exportedValue(expression: ts.Expression): Declaration | undefined {
  const value = unwrap(expression);
  const declaration = bound(
    nameOf((value as { name?: ts.Node }).name) ?? 'default',
    value,
    'function',
  );
  return declaration && { ...declaration, exported: true };
}

function named(node: ts.Node | undefined, kind: CodeSymbol['kind']): Declaration | undefined {
  const name = nameOf(node);
  return name === undefined ? undefined : { name, kind };
}

function bound(
  name: string | undefined,
  expression: ts.Expression | undefined,
  kind: 'function' | 'method',
): Declaration | undefined {
  if (name === undefined || !expression) return undefined;
  const value = unwrap(expression);
  if (value.kind === K.ClassExpression) return { name, kind: 'class', value };
  const isFunction = value.kind === K.ArrowFunction || value.kind === K.FunctionExpression;
  return isFunction ? { name, kind, value } : undefined;
}

function nameOf(node: ts.Node | undefined): string | undefined {
  return (
    (node && (ts.isMemberName(node) || ts.isLiteralExpression(node)) && node.text) || undefined
  );
}

function unwrap(expression: ts.Expression): ts.Expression {
  let inner = expression;
  while (
    ts.isParenthesizedExpression(inner) ||
    ts.isAsExpression(inner) ||
    ts.isSatisfiesExpression(inner)
  ) {
    inner = inner.expression;
  }
  return inner;
}

function isAssignment(node: ts.Node): node is ts.AssignmentExpression<ts.EqualsToken> {
  return (
    node.kind === K.BinaryExpression &&
    (node as ts.BinaryExpression).operatorToken.kind === K.EqualsToken
  );
}

function isRequire(node: ts.Expression): boolean {
  return ts.isCallExpression(node) && nameOf(node.expression) === 'require';
}

function isExportTarget([first, second]: readonly string[]): boolean {
  return first === 'exports' || (first === 'module' && second === 'exports');
}

/** The parts of `a.b.c`; empty when it ends in no name. */
function dottedName(expression: ts.Expression): string[] {
  const parts: string[] = [];
  let at = expression;
  for (; ts.isPropertyAccessExpression(at); at = at.expression) parts.push(at.name.text);
  if (ts.isIdentifier(at)) parts.push(at.text);
  else if (at.kind === K.ThisKeyword) parts.push('this');
  return parts.reverse();
}
