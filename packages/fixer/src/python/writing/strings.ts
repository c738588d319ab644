import { merged } from '../../merged.js';
import type { Hole, LineBreak, Part } from '../program/literals.js';
import { isHole } from '../program/literals.js';
import { bare, type Node } from '../program/syntax.js';

/** A hole whose value is written as `code`. */
export interface Filled extends Hole {
  code: string;
}

/** An expression as it can stand between commas. */
export function codeOf(node: Node): string {
  return bare(node).is('tuple', 'named_expression', 'yield') || node.text.includes('\n')
    ? node.text
    : bare(node).text;
}

/** An expression for the text that `parts` make, with the quotes and line breaks of `like`. */
export function writeText(
  parts: readonly (Part | Filled)[],
  like: Node | undefined,
  fallback: string,
): string {
  const holes = parts.filter(isHole);
  const code = (hole: Hole | Filled): string => ('code' in hole ? hole.code : codeOf(hole.node));
  const fixed = parts.filter((part) => typeof part === 'string').join('');
  const openers = (like?.all('string_start') ?? []).filter(
    (one) => !holes.some(({ node }) => node.holds(one)),
  );
  const quotes = openers.map(({ text }) => text.replace(/\w/g, ''));
  const usual = quotes.find((one) => one.length === 3) ?? quotes[0] ?? fallback;
  const other = usual === '"' ? "'" : '"';
  const isInline = (quote: string): boolean =>
    holes.every(
      (hole) =>
        hole.by === 'f-string' &&
        !/[\\\n#]|^\{|lambda/.test(code(hole)) &&
        !code(hole).includes(quote),
    );
  const isBetter =
    usual.length === 1 &&
    fixed.includes(usual) &&
    !fixed.includes(other) &&
    (isInline(other) || !isInline(usual));
  const quote = isBetter ? other : usual;
  const inline = isInline(quote);

  const lines: { indent?: string; parts: (string | Hole)[] }[] = [{ parts: [] }];
  for (const part of merged<Hole | LineBreak>(parts)) {
    if (typeof part === 'string' || isHole(part)) lines.at(-1)?.parts.push(part);
    else lines.push({ indent: part.indent, parts: [] });
  }
  const written = lines
    .filter((line, at) => line.parts.length > 0 || (at === 0 && parts.length === 0))
    .map((line, at) => {
      const isF = inline && line.parts.some(isHole);
      const body = line.parts.map((part) => {
        if (isHole(part))
          return inline
            ? `{${code(part)}${part.format}}`
            : `{${part.format === ':d' ? '' : part.format}}`;
        const text = escaped(part, quote);
        return isF || !inline ? text.replace(/[{}]/g, '$&$&') : text;
      });
      return `${at > 0 ? `\n${line.indent}` : ''}${isF ? 'f' : ''}${quote}${body.join('')}${quote}`;
    });
  const isEnclosed = like?.parent?.is(
    'argument_list',
    'keyword_argument',
    'parenthesized_expression',
  );
  const literal =
    written.length > 1 && !(isEnclosed && inline) ? `(${written.join('')})` : written.join('');
  // `%d` refuses a text and cuts a fraction off.
  const values = holes.map((hole) =>
    hole.format === ':d' ? `${quote[0]}%d${quote[0]} % (${code(hole)},)` : code(hole),
  );
  return inline ? literal : `${literal}.format(${values.join(', ')})`;
}

function escaped(text: string, quote: string): string {
  const plain = text.replaceAll('\\', '\\\\').replaceAll('\r', '\\r');
  if (quote.length === 3)
    return plain.replace(new RegExp(`${quote[0]}(?=${quote[0]}|$)`, 'g'), '\\$&');
  return plain.replaceAll(quote, `\\${quote}`).replaceAll('\n', '\\n').replaceAll('\t', '\\t');
}
