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
}

const C: Syntax = { line: ['//'], blocks: [['/*', '*/']], longQuotes: ['"""', '`'] };
const SCRIPT: Syntax = { ...C, longQuotes: ['`'], isScript: true };
const PAGE: Syntax = { ...SCRIPT, blocks: [...C.blocks, ['<!--', '-->']] };
/** Quotes mean nothing in markup, but a template may write into a script or a style sheet. */
const MARKUP: Syntax = {
  ...C,
  blocks: [...PAGE.blocks, ['{# ', '#}'], ['{#-', '#}']],
  longQuotes: [],
};
const HASH: Syntax = { line: ['#'], blocks: [], longQuotes: ['"""', "'''"] };
const lineOnly = (mark: string): Syntax => ({ line: [mark], blocks: [], longQuotes: [] });

const SYNTAXES: readonly (readonly [RegExp, Syntax])[] = [
  [/^(javascript|typescript)$/, SCRIPT],
  [/^(vue|svelte|astro|template)$/, PAGE],
  [/^(html|jinja)$/, MARKUP],
  [
    /^(python|cython|julia|nim|crystal|raku|tcl|gdscript|vyper|ruby|shell|perl|r|elixir|coffeescript|powershell)$/,
    HASH,
  ],
  [/^php$/, { ...C, line: ['//', '#'] }],
  [/^(lua|haskell|elm|purescript|ada)$/, lineOnly('--')],
  [/^erlang$/, lineOnly('%')],
  [/^(clojure|lisp|assembly)$/, lineOnly(';')],
  [/^ocaml$/, { line: [], blocks: [['(*', '*)']], longQuotes: [] }],
];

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

/** Tells comments from code and literals. It is no parser: markup text and here-documents pass for code. */
export function lex(text: string, language: string): Lexed {
  const syntax = SYNTAXES.find(([names]) => names.test(language))?.[1] ?? C;
  const isScript = syntax.isScript === true;
  const comments: Comment[] = [];
  const parts: string[] = [];
  /** For each open brace, whether it is the `${` of a template. */
  const braces: boolean[] = [];
  let [at, copied] = [0, 0];
  const cover = (end: number, fill: string): void => {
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
    if (isClosed) cover(end, '"');
    else unclosedUntil.set(mark, end);
    return isClosed;
  };
  const opens = (mark: string): boolean => text.startsWith(mark, at);

  while (at < text.length) {
    const character = text[at];
    const line = syntax.line.find(opens);
    const block = syntax.blocks.find(([open]) => opens(open));
    const resumes = character === '}' && braces.pop() === true;
    const long = resumes ? '`' : syntax.longQuotes.find(opens);
    if (line !== undefined) {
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
      if (isScript && text.endsWith('${', end)) braces.push(true);
      cover(end, '"');
    } else {
      const isRegex =
        isScript && character === '/' && BEFORE_REGEX.test(text.slice(Math.max(0, at - 80), at));
      const mayOpen = isRegex || character === '"' || character === "'";
      if (character === '{') braces.push(false);
      if (!mayOpen || !coverShort(character ?? '')) at++;
    }
  }
  return { comments, code: parts.join('') + text.slice(copied) };
}
