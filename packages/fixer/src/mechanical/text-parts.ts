import { ts } from 'ts-morph';
import { merged } from '../merged.js';
import { bare, sourceOf, type Source } from '../program/source-file.js';
import { calledName, type Call } from '../program/syntax.js';
import { decline, quoted, type Site } from './site.js';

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

/**
 * Declines a value that any caller may quote or escape, or give `syntax` on purpose: as data, it
 * would keep those marks. Where no code matches `escaping`, neither a call nor an unseen caller can.
 */
export function assertRaw(site: Site, hole: ts.Node, syntax: RegExp, escaping?: RegExp): void {
  const origins = site.originsOf(hole);
  const mayEscape = !escaping || site.program.mentioning(escaping).length > 0;
  const mayMark = (call: Call): boolean =>
    mayEscape ||
    /escap|quot|slash|saniti/i.test(call.expression.getText()) ||
    (/^(replace(All)?|join)$/.test(calledName(call)) &&
      (call.arguments ?? [])
        .slice(-1)
        .some((one) => !ts.isStringLiteralLike(one) || syntax.test(one.text)));
  const marked = origins.find(
    ({ alteredBy, text = '' }) => (alteredBy && mayMark(alteredBy)) || syntax.test(text),
  );
  if (marked) {
    const node = marked.alteredBy ?? marked.node;
    const { line } = node.getSourceFile().getLineAndCharacterOfPosition(node.getStart());
    decline(
      `${quoted(hole)} may hold syntax or escapes of its own, from ${sourceOf(node).path}:${line + 1}`,
    );
  }
  const isUnsure = origins.length === 0 || origins.some(({ kind }) => kind === 'unknown');
  if (isUnsure && mayEscape) {
    decline(`it is not certain what every caller puts into ${quoted(hole)}`);
  }
}
