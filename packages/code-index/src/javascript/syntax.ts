import { Kind, ts } from './typescript.js';

/** The expression inside parentheses and type-only wrappers. */
export function unwrap(node: ts.Expression): ts.Expression {
  for (;;) {
    switch (node.kind) {
      case Kind.ParenthesizedExpression:
      case Kind.AsExpression:
      case Kind.SatisfiesExpression:
      case Kind.NonNullExpression:
      case Kind.TypeAssertionExpression:
      case Kind.ExpressionWithTypeArguments:
        node = (node as ts.ParenthesizedExpression).expression;
        break;
      default:
        return node;
    }
  }
}

/** The text of a string or number that is written out. */
export function literalText(node: ts.Expression | undefined): string | undefined {
  const inner = node && unwrap(node);
  return inner && (ts.isStringLiteralLike(inner) || ts.isNumericLiteral(inner))
    ? inner.text
    : undefined;
}

/** The last name of `a` or `a.b.c`. */
export function lastName(node: ts.Expression): string | undefined {
  const inner = unwrap(node);
  if (ts.isIdentifier(inner)) return inner.text;
  return ts.isPropertyAccessExpression(inner) ? inner.name.text : undefined;
}

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return (node as ts.HasModifiers).modifiers?.some((modifier) => modifier.kind === kind) ?? false;
}

export function decoratorsOf(node: ts.Node): ts.Decorator[] {
  return (node as ts.ClassDeclaration).modifiers?.filter(ts.isDecorator) ?? [];
}

export function boundNames(name: ts.BindingName): string[] {
  if (ts.isIdentifier(name)) return [name.text];
  return name.elements.flatMap((element) =>
    ts.isOmittedExpression(element) ? [] : boundNames(element.name),
  );
}
