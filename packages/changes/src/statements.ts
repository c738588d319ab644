import { LineMap } from '@bug-hunter/contracts';

/** No comment reaches further than this. */
const MOST_LINES = 40;

/** What a line shows of the statement that it is in. */
interface Signs {
  opensBlock: RegExp;
  endsOpen: RegExp;
  startsOpen?: RegExp;
}

const USUAL: Signs = {
  opensBlock: /(?:\)|=>|\b(?:else|try|finally|do)|\):.{1,200})\s*\{\s*$|\bclass\b.*\{\s*$/,
  endsOpen: /(?:[=+%?&|\\]|=>)\s*$/,
  startsOpen: /^\s*(?:[.?:+%]|&&|\|\|)/,
};

/** A literal's brace follows its type with no space, and a line that may end a statement does. */
const GO: Signs = {
  opensBlock: /(?:[\s)]|\b(?:if|else|for|switch|select|func)\b.*)\{\s*$/,
  endsOpen: /(?:[=%&|.]|[^+]\+)\s*$/,
};

/** The lines that a statement takes up, so that a comment still covers it once it is wrapped. */
export class Statements {
  private readonly lines: LineMap;
  private readonly signs: Signs;
  private readonly texts: Map<number, string> = new Map();

  /** `code` has no comments, and no text inside its literals. */
  constructor(code: string, language: string) {
    this.signs = language === 'go' ? GO : USUAL;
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

  private opensBlock(line: number): boolean {
    return this.signs.opensBlock.test(this.text(line));
  }

  private continues(line: number): boolean {
    const [text, next] = [this.text(line), this.text(line + 1)];
    const inLiteral = text.endsWith('"') && next.startsWith('"');
    return inLiteral || this.signs.endsOpen.test(text) || !!this.signs.startsOpen?.test(next);
  }

  /** It stops at a block: a comment above a function must not silence the function's body. */
  private end(first: number): number {
    let depth = 0;
    for (let line = first; ; line++) {
      depth += this.depth(line);
      const goesOn = depth > 0 || this.continues(line);
      if (!goesOn || this.opensBlock(line) || line === first + MOST_LINES) return line;
    }
  }

  private start(last: number): number {
    let depth = 0;
    for (let line = last; line > 1 && line > last - MOST_LINES; line--) {
      depth += this.depth(line);
      if (depth >= 0 && !this.continues(line - 1)) return line;
      if (depth < 0 && this.opensBlock(line - 1)) return last;
    }
    return last > MOST_LINES ? last : 1;
  }
}
