import { compareText, type LineMap } from '@bug-hunter/contracts/internal';
import type { CodeSymbol, SourceFacts } from '../language.js';
import { signalsOf } from '../risk/usage.js';
import { declarationOf, exportedNames, type Declaration } from './declarations.js';
import { SIGNAL_ROWS } from './signals.js';
import { hasModifier } from './syntax.js';
import { ts } from './typescript.js';

const K = ts.SyntaxKind;
const { forEachChild, isFunctionLike } = ts;

interface Scope {
  symbol: CodeSymbol | undefined;
  inFunction: boolean;
}

/** One walk of a tree that has passed the nesting check. */
export function collectFacts(
  file: ts.SourceFile,
  lines: LineMap,
  specifiers: readonly string[],
): SourceFacts {
  const symbols: CodeSymbol[] = [];
  const topLevel: CodeSymbol[] = [];
  const publicMembers: [member: CodeSymbol, owner: CodeSymbol][] = [];
  const exported = new Set<string>();
  const namedValues = new Set<ts.Node>();
  const imports = new Set(specifiers);
  const calls = new Set<string>();
  const members = new Set<string>();

  function declare(node: ts.Node, declaration: Declaration, scope: Scope): CodeSymbol {
    const { name, kind, owner, value } = declaration;
    const start = node.getStart(file);
    const symbol: CodeSymbol = {
      name,
      qualifiedName: [scope.symbol?.qualifiedName, owner, name].filter(Boolean).join('.'),
      kind,
      exported: declaration.exported === true || hasModifier(node, K.ExportKeyword),
      start,
      end: node.end,
      lineStart: lines.position(start).line,
      lineEnd: lines.position(Math.max(start, node.end - 1)).line,
    };
    symbols.push(symbol);
    if (value) namedValues.add(value);
    if (!scope.symbol) topLevel.push(symbol);
    else if (
      kind === 'method' &&
      !scope.inFunction &&
      !name.startsWith('#') &&
      !hasModifier(node, K.PrivateKeyword)
    ) {
      publicMembers.push([symbol, scope.symbol]);
    }
    return symbol;
  }

  function noteUsage(node: ts.Node): void {
    switch (node.kind) {
      case K.PropertyAccessExpression:
        members.add(shortName(node));
        break;
      case K.CallExpression:
      case K.NewExpression:
        calls.add(shortName((node as ts.CallExpression).expression));
        break;
      case K.TaggedTemplateExpression:
        calls.add(shortName((node as ts.TaggedTemplateExpression).tag));
        break;
      case K.Decorator: {
        const { expression } = node as ts.Decorator;
        calls.add(
          `@${shortName(ts.isCallExpression(expression) ? expression.expression : expression)}`,
        );
        break;
      }
      case K.JsxAttribute:
        members.add(shortName((node as ts.JsxAttribute).name));
        break;
      case K.VariableDeclaration: {
        const { name, initializer } = node as ts.VariableDeclaration;
        if (!initializer || name.kind !== K.ObjectBindingPattern) break;
        for (const element of name.elements) {
          members.add(`${lastName(initializer)}.${lastName(element.propertyName ?? element.name)}`);
        }
        break;
      }
      case K.ImportDeclaration:
      case K.ExportDeclaration: {
        // The IR may leave out imports of types, which a reader of the file still needs.
        const { moduleSpecifier } = node as ts.ExportDeclaration;
        if (moduleSpecifier && ts.isStringLiteral(moduleSpecifier))
          imports.add(moduleSpecifier.text);
        break;
      }
      case K.VariableStatement:
        if (!hasModifier(node, K.ExportKeyword)) break;
        for (const { name } of (node as ts.VariableStatement).declarationList.declarations) {
          exported.add(lastName(name));
        }
    }
  }

  function visit(node: ts.Node, outer: Scope): void {
    if (node.kind <= K.LastToken) return;
    noteUsage(node);
    for (const name of exportedNames(node)) exported.add(name);
    const declaration = namedValues.has(node) ? undefined : declarationOf(node, outer.inFunction);
    let scope = declaration ? { ...outer, symbol: declare(node, declaration, outer) } : outer;
    if (!scope.inFunction && isFunctionLike(node)) scope = { ...scope, inFunction: true };
    forEachChild(node, (child) => visit(child, scope));
  }

  visit(file, { symbol: undefined, inFunction: false });
  for (const symbol of topLevel) {
    symbol.exported ||= exported.has(symbol.qualifiedName.split('.')[0] ?? '');
    if (symbol.exported) members.add(`export ${symbol.name}`);
  }
  for (const [member, owner] of publicMembers) member.exported ||= owner.exported;

  const modules = [...imports].map((name) => name.replace(/^node:/, ''));
  const calledNames = [...calls].map((name) =>
    name.slice(name.lastIndexOf('.') + 1).replace('@', ''),
  );
  return {
    symbols,
    imports: [...imports],
    calls: [...new Set(calledNames)].filter(Boolean).sort(compareText),
    ...signalsOf({ modules, calls, members }, SIGNAL_ROWS),
  };
}

function lastName(node: ts.Node): string {
  if (node.kind === K.PropertyAccessExpression)
    return (node as ts.PropertyAccessExpression).name.text;
  return node.kind === K.Identifier ? (node as ts.Identifier).text : '';
}

function shortName(node: ts.Node): string {
  if (node.kind !== K.PropertyAccessExpression) return lastName(node);
  return `${lastName((node as ts.PropertyAccessExpression).expression)}.${lastName(node)}`;
}
