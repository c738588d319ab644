import { LineMap } from '@bug-hunter/contracts';

/** No comment reaches further than this. */
const MOST_LINES = 40;

const OPENS_BLOCK = /(?:\)|=>|\b(?:else|try|finally|do)|\):.{1,200})\s*\{\s*$|\bclass\b.*\{\s*$/;
const ENDS_OPEN = /(?:[=+%?&|\\]|=>)\s*$/;
const STARTS_OPEN = /^\s*(?:[.?:+%]|&&|\|\|)/;

/** The lines that a statement takes up, so that a comment still covers it once it is wrapped. */
export class Statements {
  private readonly lines: LineMap;
  private readonly texts: Map<number, string> = new Map();

  /** `code` has no comments, and no text inside its literals. */
  constructor(code: string) {
    this.lines = new LineMap(code);
  }

  /** The statement that ends on a line with code, or that follows a line with none. */
  around(line: number): { first: number; last: number } {
    let own = line;
    while (own < line + MOST_LINES && this.text(own).trim() === '') own++;
    // A line that holds only `{/* comment */}` has no code of its own.
    if (/^\s*\{\s*\}\s*$/.test(this.text(own))) own++;
    return { first: own === line ? this.start(own) : own, last: this.end(own) };
  }

  /** Cut short and kept, so that many comments on one long line stay cheap. */
  private text(line: number): string {
    const whole = this.texts.get(line) ?? this.lines.line(line);
    const text = whole.length > 1_000 ? whole.slice(0, 500) + whole.slice(-500) : whole;
    this.texts.set(line, text);
    return text;
  }

  private depth(line: number): number {
    const text = this.text(line);
    return (text.match(/[([{]/g)?.length ?? 0) - (text.match(/[)\]}]/g)?.length ?? 0);
  }

  private continues(line: number): boolean {
    const [text, next] = [this.text(line), this.text(line + 1)];
    const inLiteral = text.endsWith('"') && next.startsWith('"');
    return inLiteral || ENDS_OPEN.test(text) || STARTS_OPEN.test(next);
  }

  /** It stops at a block: a comment above a function must not silence the function's body. */
  private end(first: number): number {
    let depth = 0;
    for (let line = first; ; line++) {
      depth += this.depth(line);
      const goesOn = depth > 0 || this.continues(line);
      if (!goesOn || OPENS_BLOCK.test(this.text(line)) || line === first + MOST_LINES) return line;
    }
  }

  private start(last: number): number {
    let depth = 0;
    for (let line = last; line > 1 && line > last - MOST_LINES; line--) {
      depth += this.depth(line);
      if (depth >= 0 && !this.continues(line - 1)) return line;
      if (depth < 0 && OPENS_BLOCK.test(this.text(line - 1))) return last;
    }
    return last > MOST_LINES ? last : 1;
  }
}
