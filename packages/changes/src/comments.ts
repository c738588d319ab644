import { Nesting } from './jsx.js';
import { piecesOf } from './markup.js';

export interface Comment {
  /** Where `body` starts in the file. */
  offset: number;
  /** Without the marks that open and close it. */
  body: string;
}

export interface Lexed {
  comments: Comment[];
  /** The text with comments blanked and literals filled with `"`. Every offset stays. */
  code: string;
}

interface Syntax {
  line: readonly string[];
  blocks: readonly (readonly [open: string, close: string])[];
  /** Quotes whose strings may span lines, longest first. */
  longQuotes: readonly string[];
  /** It has regular expression literals, and code inside `${}`. */
  isScript?: boolean;
  hasJsx?: boolean;
  /** It has here-documents, and plain strings that span lines. */
  hasDocuments?: boolean;
}

const C: Syntax = { line: ['//'], blocks: [['/*', '*/']], longQuotes: ['"""', '`'] };
const SCRIPT: Syntax = { ...C, longQuotes: ['`'], isScript: true };
const MARKUP: Syntax = {
  line: [],
  blocks: [
    ['<!--', '-->'],
    ['{# ', '#}'],
    ['{#-', '#}'],
  ],
  longQuotes: [],
};
const TEXT: Syntax = { line: [], blocks: [], longQuotes: [] };
const HASH: Syntax = { line: ['#'], blocks: [], longQuotes: ['"""', "'''"] };
const lineOnly = (mark: string): Syntax => ({ line: [mark], blocks: [], longQuotes: [] });

const SYNTAXES: readonly (readonly [RegExp, Syntax])[] = [
  [/^(javascript|tsx)$/, { ...SCRIPT, hasJsx: true }],
  [/^(typescript|vue|svelte|astro|template|html|jinja)$/, SCRIPT],
  [/^pug$/, { ...MARKUP, line: ['//'] }],
  [/^(ruby|crystal|shell|perl|raku|powershell)$/, { ...HASH, hasDocuments: true }],
  [/^(python|cython|julia|nim|tcl|gdscript|vyper|r|elixir|coffeescript)$/, HASH],
  [/^php$/, { ...C, line: ['//', '#'], hasDocuments: true }],
  [/^(lua|haskell|elm|purescript|ada)$/, lineOnly('--')],
  [/^erlang$/, lineOnly('%')],
  [/^(clojure|lisp|assembly)$/, lineOnly(';')],
  [/^ocaml$/, { line: [], blocks: [['(*', '*)']], longQuotes: [] }],
];

const HAS_MARKUP = /^(vue|svelte|astro|template|html|jinja|php)$/;
const SERVER_TAG = /<%|%>|<\?php|\?>/g;

const DOCUMENT = /<<[<~-]? ?["'`\\]?([A-Za-z_]\w{0,60})|@["'](?=[\r\n])/y;
const DOCUMENT_END = /^[ \t]*(?:(\w{1,61})[;,)]{0,3}[ \t]*$|["']@)/gm;
const BEFORE_REGEX = /(?:^|[(,=:[!&|?{;+]|=>|\b(?:return|typeof|case))\s*$/;

const blank = (text: string, fill: string): string => text.replace(/[^\r\n]/g, fill);
const isBreak = (character: string | undefined): boolean =>
  character === undefined || character === '\n' || character === '\r';

/** Where a one-line string or regular expression that opens at `start` ends, or else its line. */
function endOfShort(text: string, start: number): { end: number; isClosed: boolean } {
  const quote = text[start];
  let inClass = false;
  let at = start + 1;
  for (; !isBreak(text[at]); at++) {
    if (text[at] === '\\') at += text.startsWith('\r\n', at + 1) ? 2 : 1;
    else if (quote === '/' && (text[at] === '[' || text[at] === ']')) inClass = text[at] === '[';
    else if (text[at] === quote && !inClass) return { end: at + 1, isClosed: true };
  }
  return { end: at, isClosed: false };
}

/** Where the text of a long string ends: past its closing quote, or past a `${`. */
function endOfLong(text: string, from: number, quote: string, isScript: boolean): number {
  // Outside scripts, a string in backticks is raw.
  const escapes = isScript || quote !== '`';
  for (let at = from; at < text.length; at++) {
    if (escapes && text[at] === '\\') at++;
    else if (text.startsWith(quote, at)) return at + quote.length;
    else if (isScript && text.startsWith('${', at)) return at + 2;
  }
  return text.length;
}

/** The offsets of the lines that may end a here-document, by their word. */
function documentEnds(text: string): Map<string, number[]> {
  const ends = new Map<string, number[]>();
  for (const { 1: word = '@', index } of text.matchAll(DOCUMENT_END)) {
    if (!ends.get(word)?.push(index)) ends.set(word, [index]);
  }
  for (const some of ends.values()) some.reverse();
  return ends;
}

/** Tells comments from code, literals and the text of markup. Beside the catalog's languages, it knows `tsx` and `pug`. */
export function lex(text: string, language: string): Lexed {
  const syntax = SYNTAXES.find(([names]) => names.test(language))?.[1] ?? C;
  if (!HAS_MARKUP.test(language)) return lexCode(text, syntax);
  const syntaxes = { code: syntax, markup: MARKUP, text: TEXT };
  const parts = piecesOf(text, language).map(({ start, end, kind }) => {
    const piece = text.slice(start, end);
    const { comments, code } = lexCode(piece, syntaxes[kind]);
    return {
      comments: comments.map(({ offset, body }) => ({ offset: start + offset, body })),
      code: kind === 'text' ? blank(piece, '"') : code,
    };
  });
  return {
    comments: parts.flatMap(({ comments }) => comments),
    code: parts
      .map(({ code }) => code)
      .join('')
      .replace(SERVER_TAG, (mark) => blank(mark, ' ')),
  };
}

function lexCode(text: string, syntax: Syntax): Lexed {
  const isScript = syntax.isScript === true;
  const comments: Comment[] = [];
  const parts: string[] = [];
  const nesting = new Nesting(text, syntax.hasJsx === true);
  const ends = syntax.hasDocuments ? documentEnds(text) : undefined;
  /** Where the here-document ends whose text starts with the next line. */
  let documentEnd = 0;
  /** The code before the comments that were passed last. */
  let lastCode = '';
  let [at, copied] = [0, 0];
  const before = (): string => lastCode.slice(-80) + text.slice(Math.max(copied, at - 80), at);
  const startsExpression = (): boolean => BEFORE_REGEX.test(before());
  const cover = (end: number, fill: string): void => {
    lastCode = fill === ' ' ? before().trimEnd() : fill;
    parts.push(text.slice(copied, at), blank(text.slice(at, end), fill));
    at = copied = end;
  };
  const comment = (open: string, bodyEnd: number, end: number): void => {
    comments.push({ offset: at + open.length, body: text.slice(at + open.length, bodyEnd) });
    cover(end, ' ');
  };
  /** A mark that nothing closes is code. Not trying it again on that line keeps the work linear. */
  const unclosedUntil = new Map<string, number>();
  const coverShort = (mark: string): boolean => {
    if (at < (unclosedUntil.get(mark) ?? 0)) return false;
    const { end, isClosed } = endOfShort(text, at);
    const spansLines = !isClosed && ends !== undefined && /[=(,\s]$/.test(before());
    if (spansLines) cover(endOfLong(text, at + 1, mark, false), '"');
    else if (isClosed) cover(end, '"');
    else unclosedUntil.set(mark, end);
    return isClosed || spansLines;
  };
  const noteDocument = (): void => {
    DOCUMENT.lastIndex = at;
    const [opener, word = '@'] = DOCUMENT.exec(text) ?? [];
    const later = opener === undefined ? [] : (ends?.get(word) ?? []);
    while ((later.at(-1) ?? Infinity) < Math.max(at, documentEnd + 1)) later.pop();
    documentEnd = later.at(-1) ?? documentEnd;
  };
  const opens = (mark: string): boolean => text.startsWith(mark, at);

  while (at < text.length) {
    const character = text[at];
    const pastMarkup = syntax.hasJsx ? nesting.pastMarkup(at, startsExpression) : undefined;
    if (pastMarkup !== undefined) {
      at = pastMarkup;
      continue;
    }
    if (ends && (character === '<' || character === '@')) noteDocument();
    const line = syntax.line.find(opens);
    const block = syntax.blocks.find(([open]) => opens(open));
    const resumes = character === '}' && nesting.leave();
    const long = resumes ? '`' : syntax.longQuotes.find(opens);
    if (documentEnd > at && isBreak(character)) cover(documentEnd, '"');
    else if (line !== undefined) {
      let end = at;
      while (!isBreak(text[end])) end++;
      comment(line, end, end);
    } else if (block !== undefined) {
      const [open, close] = block;
      const found = text.indexOf(close, at + open.length);
      if (found < 0) comment(open, text.length, text.length);
      else comment(open, found, found + close.length);
    } else if (long !== undefined) {
      const end = endOfLong(text, at + long.length, long, isScript);
      if (isScript && text.endsWith('${', end)) nesting.enter('template');
      cover(end, '"');
    } else {
      const isRegex = isScript && character === '/' && startsExpression();
      const mayOpen = isRegex || character === '"' || character === "'";
      if (character === '{') nesting.enter('brace');
      if (!mayOpen || !coverShort(character ?? '')) at++;
    }
  }
  return { comments, code: parts.join('') + text.slice(copied) };
}
