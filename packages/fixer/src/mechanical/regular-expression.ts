import { ts } from 'ts-morph';
import { isRequestText } from './html-response.js';
import {
  callAround,
  decline,
  isPlainRead,
  lastWord,
  replace,
  type Repair,
  type Site,
} from './site.js';
import { Style } from './style.js';
import { assertRaw, builderOf, holesOf, partsOf, textBefore } from './text-parts.js';

/** Only a value with such a name is taken for plain text. */
const TEXT_NAME =
  /^(q|query|search|term|text|keyword|word|name|username|title|key|id|tag|prefix|suffix)$/;

/** Text that is put into a pattern is escaped. */
export function fixRegexInjection({ source, node }: Site): Repair {
  if (callAround(node).expression.getText() !== 'RegExp') decline('the call is not RegExp');
  const whole = partsOf(source.valueOf(node)).length === 1;
  const parts = whole ? [node] : partsOf(builderOf(source, node).built);
  const holes = holesOf(parts).filter((hole) => !ts.isStringLiteralLike(source.valueOf(hole)));
  for (const hole of holes) {
    assertRaw(source, hole);
    const plain = isPlainRead(hole) && TEXT_NAME.test(lastWord(hole));
    if (!plain || (whole && !isRequestText(source, hole))) {
      decline(`\`${hole.getText().slice(0, 40)}\` may be meant as a pattern`);
    }
    if (/\[[^\]]*$|\{[\d,]*$|\(\?<?$|\\$/.test(textBefore(parts, hole).replace(/\\./g, '_'))) {
      decline('the input stands in a class, a count or an escape');
    }
  }
  const helper = new Style(source).helper('escapeRegExp', node, escapeRegExp);
  // RegExp(undefined) matches everything, and not the word "undefined".
  const value = (hole: ts.Node): string =>
    hole.getText() + (whole ? ` || ${new Style(source).string('')}` : '');
  return {
    edits: [
      ...holes.map((hole) => replace(hole, `${helper.name}(${value(hole)})`)),
      ...helper.edits,
    ],
    summary: 'Escapes the input, so that it matches as plain text.',
  };
}

function escapeRegExp(name: string): string {
  return `function ${name}(value«: unknown»)«: string» {
  return String(value).replace(/[.*+?^\${}()|[\\]\\\\]/g, '\\\\$&');
}`;
}

/** A replacement of the first occurrence becomes one of all. */
export function fixFirstOnlyReplace({ finding, node }: Site): Repair {
  const { expression, arguments: [pattern, replacement] = [] } = callAround(node);
  const isReplace = ts.isPropertyAccessExpression(expression) && expression.name.text === 'replace';
  if (!finding.claim.startsWith('Only the first') || !isReplace || pattern !== node) {
    decline('the replacement is wrong in more than its reach');
  }
  // One pass can form what it removes, and a backslash needs escaping itself.
  if (!replacement || !ts.isStringLiteralLike(replacement) || replacement.text.includes('\\')) {
    decline('the replacement may need more than a wider reach');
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
