import type { Span } from '../ir/ir-builder.js';

/** A use of the scripts' values in the markup of a component. */
export type MarkupUse = Span &
  (
    | { kind: 'raw-html' }
    /** `name` is each element of the list at `path`. */
    | { kind: 'loop'; name: string; path: string }
    /** The component `tag` is given the value at `path` as its prop `name`. */
    | { kind: 'prop'; tag: string; name: string; path: string }
  );

export interface Markup {
  language: string;
  /** In source order. */
  uses: MarkupUse[];
}

const NAME = String.raw`[A-Za-z_$][\w$]{0,80}`;
const PATH = String.raw`(?<path>${NAME}(?:\??\.${NAME}){0,6})`;

/** The patterns of each language. Group `raw` ends where an expression starts. */
export function markupPatterns(language: string): string[] {
  const tag = String.raw`<(?<tag>[A-Za-z][\w-]{0,80})`;
  if (language === 'vue') {
    return [
      tag,
      String.raw`(?<raw>[\s(](?:v-html|:inner-?(?:html|HTML)(?:\.prop)?) ?= ?["']?)`,
      String.raw`\sv-for=["']\(?(?<item>${NAME})(?:, ?${NAME}){0,2}\)? (?:in|of) (?<list>[\w$.?]{1,200})["']`,
      String.raw`\s(?:v-bind)?:(?<prop>[\w-]{1,80})=["']${PATH}["']`,
    ];
  }
  const prop = String.raw`\s(?:(?<prop>\w{1,80})=)?\{${PATH}\}`;
  if (language === 'astro') return [String.raw`(?<raw>\sset:html=(?:\{|(?=\x60)))`];
  const loop = String.raw`\{#each (?<list>[\w$.?]{1,200}) as (?<item>${NAME})`;
  return [tag, String.raw`(?<raw>\{@html\s)`, loop, prop];
}

/** Where the expression that starts at `start` ends; -1 if it has no end. */
export function endOfExpression(text: string, start: number, language: string): number {
  const opener = text[start - 1] ?? '';
  if (language === 'vue') return /["']/.test(opener) ? text.indexOf(opener, start) : -1;
  if (opener === '=') return text.indexOf('`', start + 1) + 1 || -1;
  let depth = 0;
  let quote = '';
  for (let at = start; at < text.length; at++) {
    const character = text[at] ?? '';
    if (character === '\\') at++;
    else if (quote !== '') quote = character === quote ? '' : quote;
    else if (`"'\``.includes(character)) quote = character;
    else if (character === '{') depth++;
    else if (character === '}' && depth-- === 0) return at;
  }
  return -1;
}
