import { bisect } from '../bisect.js';

export interface Span {
  start: number;
  end: number;
}

/** The inside of a string. `next` is the offset past its closing quote. */
export interface Literal extends Span {
  next: number;
}

/** Files in which a value needs no quotes. */
const UNQUOTED = /\.(?:(?:ba|z|k)?sh|env|ini|conf|cfg|properties|ya?ml|j2|jinja2?|erb)$/i;
const SHELL_SCRIPT = /^#![^\n]{0,60}sh\b/;

/** A quote that is no apostrophe, a comment or a here-document. */
const OPENER =
  /["`]|'(?<![\w&<]')|'(?<=\b[bfruBFRU]{1,2}')|(?:\/\/|#|\/\*(?=[\s*]))(?<!\S(?:\/\/|#|\/\*))|<<[<~-]? ?["']?([A-Z_]{2,30})\b["']?/g;
const TAG_LINE = /^[ \t]*([A-Z_]{2,30})[;,)]{0,2}[ \t]*$/gm;
const QUOTE = /\\?(?:"""|'''|["'`])/y;
const NOTABLE = /[\\"'`\r\n]/g;
const LINE_END = /[\r\n]|$/g;

/** What a sticky pattern matches at an offset, or what a global one matches next. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

/** The string that opens at this offset. One that is not closed ends with its line. */
export function literalAt(text: string, at: number): Literal | undefined {
  const quote = matchAt(QUOTE, text, at)?.[0];
  if (quote === undefined) return undefined;
  const start = at + quote.length;
  const spansLines = quote === '`' || quote.length >= 3;
  for (let end = start; ;) {
    end = matchAt(NOTABLE, text, end)?.index ?? text.length;
    if (text.startsWith(quote, end)) return { start, end, next: end + quote.length };
    const isBreak = text[end] === '\n' || text[end] === '\r';
    if (end === text.length || (isBreak && !spansLines)) return { start, end, next: end };
    end += text[end] !== '\\' ? 1 : text.startsWith('\r\n', end + 1) ? 3 : 2;
  }
}

/**
 * A text in any language, and where its strings and comments lie. That is a guess from the quotes
 * alone, so it may only tip a doubtful case.
 */
export class SourceText {
  /** The whole text is a script or a configuration, in which a bare word is a value. */
  readonly isUnquoted: boolean;
  private found: Literal[] | undefined;
  private lastTags: Map<string, number> | undefined;

  constructor(
    readonly text: string,
    readonly path?: string,
  ) {
    this.isUnquoted = UNQUOTED.test(path ?? '') || SHELL_SCRIPT.test(text);
  }

  /** The string, comment or here-document around an offset. */
  literalAround(offset: number): Literal | undefined {
    const literals = (this.found ??= this.findLiterals());
    const literal = literals[bisect(literals, ({ end }) => end <= offset)];
    return literal && literal.start <= offset ? literal : undefined;
  }

  /** Whether a word at this offset is text, and not the name of a variable. */
  isText(offset: number): boolean {
    return this.isUnquoted || this.literalAround(offset) !== undefined;
  }

  /** The text just before an offset, for a pattern that ends in `$`. */
  before(offset: number, most: number = 60): string {
    return this.text.slice(Math.max(0, offset - most), offset);
  }

  private findLiterals(): Literal[] {
    const literals: Literal[] = [];
    for (let at = 0, opener; (opener = matchAt(OPENER, this.text, at));) {
      const literal = this.openedBy(opener);
      if (literal) literals.push(literal);
      at = literal?.next ?? opener.index + opener[0].length;
    }
    return literals;
  }

  private openedBy({ 0: opener, 1: tag, index }: RegExpExecArray): Literal | undefined {
    const { text } = this;
    const start = index + opener.length;
    const upTo = (end: number): Literal => ({ start, end, next: end });
    if (opener === '//' || opener === '#') return upTo(matchAt(LINE_END, text, start)?.index ?? 0);
    if (opener === '/*') {
      const end = text.indexOf('*/', start);
      return upTo(end < 0 ? text.length : end);
    }
    // In prose, backticks set off code.
    if (text[index - 1] === '\\' || (opener === '`' && this.path === undefined)) return undefined;
    if (tag === undefined) return literalAt(text, index);
    this.lastTags ??= new Map([...text.matchAll(TAG_LINE)].map((one) => [one[1] ?? '', one.index]));
    if ((this.lastTags.get(tag) ?? 0) < start) return undefined;
    let closer = matchAt(TAG_LINE, text, start);
    while (closer && closer[1] !== tag) closer = TAG_LINE.exec(text);
    return upTo(closer?.index ?? text.length);
  }
}
