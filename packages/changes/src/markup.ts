/** A part of a page: its `markup`, or the `code` of a script, a style sheet or a server's tag. */
export interface Piece {
  start: number;
  end: number;
  kind: 'markup' | 'code' | 'text';
}

const OPENER =
  /<!--|\{#[ -]|<(script|style|textarea|title)\b(?:[^>"']|"[^"]{0,500}"|'[^']{0,500}'){0,500}>|<%|<\?(?:php|=)|@(?:code |functions )?\{|\{(?=\/\*)|=(["'])/gi;
const CLOSERS: readonly (readonly [opener: RegExp, closer: RegExp, Piece['kind']])[] = [
  [/^<!--/, /-->/g, 'markup'],
  [/^\{#/, /#\}/g, 'markup'],
  [/^<script/i, /<\/script/gi, 'code'],
  [/^<style/i, /<\/style/gi, 'code'],
  [/^<t/i, /<\/(?:textarea|title)/gi, 'text'],
  [/^<%/, /%>/g, 'code'],
  [/^<\?/, /\?>(?!["'])/g, 'code'],
  [/^@/, /^\}/gm, 'code'],
  [/^\{/, /(?<=\*\/)/g, 'code'],
  [/^="/, /"/g, 'text'],
  [/^='/, /'/g, 'text'],
];
const FRONT_MATTER = /^\s*---[^]*?^---/my;

/** The pieces cover the text, in order. */
export function piecesOf(text: string, language: string): Piece[] {
  FRONT_MATTER.lastIndex = 0;
  let done = language === 'astro' ? (FRONT_MATTER.exec(text)?.[0].length ?? 0) : 0;
  const pieces: Piece[] = [{ start: 0, end: done, kind: 'code' }];
  OPENER.lastIndex = done;
  for (let opener; (opener = OPENER.exec(text));) {
    const [mark] = opener;
    const [, closer = /$/g, kind = 'markup'] = CLOSERS.find(([one]) => one.test(mark)) ?? [];
    // A component may close its own script, and a server's tag may stand in any text.
    if (mark.endsWith('/>') || (kind === 'text' && language === 'php')) continue;
    const start = (closer.lastIndex = OPENER.lastIndex);
    const end = (OPENER.lastIndex = closer.exec(text)?.index ?? text.length);
    if (kind === 'markup') continue;
    pieces.push({ start: done, end: start, kind: 'markup' }, { start, end, kind });
    done = end;
  }
  return [...pieces, { start: done, end: text.length, kind: 'markup' }];
}
