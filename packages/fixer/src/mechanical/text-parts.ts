import { ts } from 'ts-morph';
import { decline } from './site.js';
import { bare, type Source } from './source-file.js';

/** A piece of a built string: its fixed text, or an expression that is put into it. */
export type Part = string | ts.Node;

export function isSum(node: ts.Node): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken;
}

/** The pieces of a template or a concatenation. No two texts are neighbours, and none is empty. */
export function partsOf(node: ts.Node): Part[] {
  const value = bare(node);
  if (ts.isStringLiteralLike(value)) return merged([value.text]);
  if (ts.isTemplateExpression(value)) {
    const spans = value.templateSpans.flatMap(({ expression, literal }) => [
      expression,
      literal.text,
    ]);
    return merged([value.head.text, ...spans]);
  }
  // Until a string joins in, a plus may add numbers.
  if (!isSum(value) || !isText(value)) return [node];
  return merged([...partsOf(value.left), ...partsOf(value.right)]);
}

function isText(node: ts.Node): boolean {
  const value = bare(node);
  if (isSum(value)) return isText(value.left) || isText(value.right);
  return ts.isStringLiteralLike(value) || ts.isTemplateExpression(value);
}

export function merged(parts: readonly Part[]): Part[] {
  const result: Part[] = [];
  for (const part of parts.filter((one) => one !== '')) {
    const last = result.at(-1);
    if (typeof part === 'string' && typeof last === 'string')
      result[result.length - 1] = last + part;
    else result.push(part);
  }
  return result;
}

export function holesOf(parts: readonly Part[]): ts.Node[] {
  return parts.filter((part) => typeof part !== 'string');
}

/** The text before `hole`, with `\0` for each earlier hole. */
export function textBefore(parts: readonly Part[], hole: ts.Node): string {
  const earlier = parts.slice(0, parts.indexOf(hole));
  return earlier.map((part) => (typeof part === 'string' ? part : '\0')).join('');
}

/** The expression that builds the string `argument`: itself, or a constant that nothing else uses. */
export function builderOf(
  source: Source,
  argument: ts.Node,
): { built: ts.Node; constant?: ts.VariableDeclaration } {
  const value = bare(argument);
  if (!ts.isIdentifier(value)) return { built: value };
  const constant =
    source.constantOf(value) ?? decline(`\`${value.text}\` is not built in one place here`);
  const exported = ts.getCombinedModifierFlags(constant) & ts.ModifierFlags.Export;
  if (exported || source.usesOf(constant).length > 1)
    decline(`\`${value.text}\` is used elsewhere too`);
  return { built: bare(constant.initializer), constant };
}

/** Declines a value that is quoted or escaped by hand: as data, it would keep those marks. */
export function assertRaw(source: Source, hole: ts.Node): void {
  const found = ts.isIdentifier(bare(hole))
    ? source.declarationOf(bare(hole) as ts.Identifier)
    : undefined;
  const assigned = found && ts.isVariableDeclaration(found) && !source.constantOf(bare(hole));
  const value = source.valueOf(hole);
  const composed = isText(value) || ts.isConditionalExpression(value);
  const escaped = /escap|quot|replace|stringify|sanit|join\(/i.test(
    hole.getText() + value.getText(),
  );
  if (assigned || composed || escaped) {
    decline(`\`${hole.getText().slice(0, 40)}\` may hold syntax or escapes of its own`);
  }
}
