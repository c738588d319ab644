import { placeInScripts } from './scripts.js';

/** One `{{ … }}` or `{% … %}` of a Jinja or Django template. */
export interface TemplateTag {
  kind: 'output' | 'statement';
  start: number;
  end: number;
  /** Names, numbers, single signs, and strings with their quotes. */
  words: string[];
  /** In an inline script, it stands where `code` does, or in the `text` of a string or comment. */
  script?: 'code' | 'text';
}

export interface TemplateSyntax {
  tags: TemplateTag[];
  /** Where a tag opens that is never closed. Nothing after it is read. */
  unclosed: number | undefined;
}

const CLOSERS: Readonly<Record<string, string>> = { '{{': '}}', '{%': '%}', '{#': '#}' };
/** No alternative can fail after its first character, which keeps the match linear. */
const WORD = /[\p{L}\p{N}_]+|"(?:[^"\\]|\\[^])*"?|'(?:[^'\\]|\\[^])*'?|\S/gu;
const VERBATIM = /^(?:raw|verbatim|comment)$/;

export function readTags(text: string): TemplateSyntax {
  const tags: TemplateTag[] = [];
  const opener = /\{[{%#]/g;
  const lastComment = text.lastIndexOf('#}');
  let unclosed: number | undefined;
  let page = '';
  for (let match = opener.exec(text); match; match = opener.exec(text)) {
    const { 0: open, index: start } = match;
    // Django prints a `{#` that nothing closes, as in a style sheet.
    if (open === '{#' && start + 2 > lastComment) continue;
    const close = text.indexOf(CLOSERS[open] ?? '', start + 2);
    if (close < 0) {
      unclosed = start;
      break;
    }
    let end = close + 2;
    const words = [...(text.slice(start + 2, close).match(WORD) ?? [])];
    if (words[0] === '-' || words[0] === '+') words.shift();
    if (words.at(-1) === '-' || words.at(-1) === '+') words.pop();
    const [name = ''] = words;
    page += text.slice(page.length, start).padEnd(end - page.length, open === '{{' ? '_' : ' ');
    if (open === '{%' && VERBATIM.test(name)) {
      const ender = new RegExp(String.raw`\{%[-+]?\s{0,40}end${name}\b`, 'g');
      ender.lastIndex = end;
      end = ender.exec(text)?.index ?? text.length;
      if (name === 'comment') page = page.padEnd(end);
    } else if (open !== '{#') {
      tags.push({ kind: open === '{{' ? 'output' : 'statement', start, end, words });
    }
    opener.lastIndex = end;
  }
  placeInScripts(page + text.slice(page.length), tags);
  return { tags, unclosed };
}
