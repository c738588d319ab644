import { ts } from 'ts-morph';
import { functionAround, isCall, receiverOf } from '../program/syntax.js';
import { callAround, decline, isPlainRead, lastWord, quoted, replace } from './site.js';
import type { Repair, Site } from './site.js';
import { Style } from './style.js';
import { assertRaw, builderOf, holesOf, partsOf, textBefore } from './text-parts.js';

/** Only a value with such a name is taken for plain text. */
const TEXT_NAME =
  /^(q|query|search|term|text|keyword|word|name|username|title|key|id|tag|prefix|suffix)$/;

const SPEAKS_OF_PATTERNS = /\b(regexp?|regular expression|pattern|wildcard)s?\b(?![- ]injection)/i;

/** Text that is put into a pattern is escaped. */
export function fixRegexInjection(site: Site): Repair {
  const { source, node } = site;
  if (callAround(node).expression.getText() !== 'RegExp') decline('the call is not RegExp');
  const whole = partsOf(source.valueOf(node)).length === 1;
  const parts = whole ? [node] : partsOf(builderOf(source, node).built);
  const holes = holesOf(parts).filter((hole) =>
    site.originsOf(hole).some(({ kind }) => kind === 'input' || kind === 'unknown'),
  );
  if (holes.length === 0) decline('it is not certain which value is the input');
  for (const hole of holes) {
    if (!isPlainRead(hole) || !TEXT_NAME.test(lastWord(hole)) || (whole && expectsPattern(site))) {
      decline(`${quoted(hole)} may be meant as a pattern`);
    }
    assertRaw(site, hole, /[.*+?^${}()|[\]\\]/);
    if (/\[[^\]]*$|\{[\d,]*$|\(\?<?$|\\$/.test(textBefore(parts, hole).replace(/\\./g, '_'))) {
      decline('the input stands in a class, a count or an escape');
    }
  }
  const helper = new Style(source).helper('escapeRegExp', node, escapeRegExp);
  // RegExp(undefined) matches everything, and not the word "undefined".
  const value = (hole: ts.Node): string =>
    whole
      ? `${hole.getText()} === undefined ? ${new Style(source).string('')} : ${hole.getText()}`
      : hole.getText();
  return {
    edits: [
      ...holes.map((hole) => replace(hole, `${helper.name}(${value(hole)})`)),
      ...helper.edits,
    ],
    summary: 'Escapes the input, so that it matches as plain text.',
  };
}

/** Whether the code speaks of patterns, or is ready for one that is not valid. */
function expectsPattern({ source, node }: Site): boolean {
  const around = ts.findAncestor(functionAround(node) ?? node, ts.isStatement) ?? node;
  const texts = source.all(ts.isStringLiteralLike, around).map(({ text }) => text);
  const comments = around.getFullText().match(/\/\/.*|\/\*[^]*?\*\//g) ?? [];
  const attempt = ts.findAncestor(node, ts.isTryStatement)?.tryBlock;
  const isTriedAlone = attempt?.statements.length === 1 && source.all(isCall, attempt).length === 1;
  return isTriedAlone || [...texts, ...comments].some((text) => SPEAKS_OF_PATTERNS.test(text));
}

function escapeRegExp(name: string): string {
  return `function ${name}(value«: unknown»)«: string» {
  return String(value).replace(/[.*+?^\${}()|[\\]\\\\]/g, '\\\\$&');
}`;
}

/** A replacement of the first occurrence becomes one of all. */
export function fixFirstOnlyReplace({ finding, source, node }: Site): Repair {
  const call = callAround(node);
  const { expression, arguments: [pattern, replacement] = [] } = call;
  const isReplace = ts.isPropertyAccessExpression(expression) && expression.name.text === 'replace';
  if (!finding.claim.startsWith('Only the first') || !isReplace || pattern !== node) {
    decline('the replacement is wrong in more than its reach');
  }
  // One pass can form what it removes, and a backslash needs escaping itself.
  if (!replacement || !ts.isStringLiteralLike(replacement) || replacement.text.includes('\\')) {
    decline('the replacement may need more than a wider reach');
  }
  // After `<` has become `&lt;`, replacing every `&` would escape it twice.
  const found = ts.isStringLiteralLike(node)
    ? [node.text]
    : [...node.getText().replace(/^\/\[?|\]?\/\w*$|\\/g, '')];
  const written = source
    .all(isCall, functionAround(call))
    .filter((one) => one.end < call.end && receiverOf(one))
    .flatMap((one) => one.arguments?.[1] ?? [])
    .filter(ts.isStringLiteralLike);
  if (written.some(({ text }) => found.some((one) => text.includes(one)))) {
    decline('an earlier replacement writes what this one would replace');
  }
  const summary = 'Replaces every occurrence.';
  if (ts.isRegularExpressionLiteral(node) && /^\/(\\?.|\[[^\]]+\])\/[imsu]*$/.test(node.text)) {
    return { edits: [replace(node, `${node.text}g`)], summary };
  }
  if (!ts.isStringLiteralLike(node) || !/^[ -~]$/.test(node.text))
    decline('the pattern is not one character');
  return {
    edits: [replace(node, `/${node.text.replace(/[.*+?^${}()|[\]\\/]/, '\\$&')}/g`)],
    summary,
  };
}
