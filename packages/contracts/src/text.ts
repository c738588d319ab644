import { bisect } from './bisect.js';

/** Orders by UTF-16 code unit, so that no result depends on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** The lines of a decoded file, as every position in a report counts them: LF, CRLF or CR ends one. */
export class LineMap {
  private readonly starts: number[] = [0];

  constructor(private readonly text: string) {
    for (const end of text.matchAll(/\r\n?|\n/g)) this.starts.push(end.index + end[0].length);
  }

  /** A final line break does not start a line. */
  get count(): number {
    return this.starts.at(-1) === this.text.length ? this.starts.length - 1 : this.starts.length;
  }

  /** The line and column of an offset, both from 1. */
  position(offset: number): { line: number; column: number } {
    const line = bisect(this.starts, (start) => start <= offset) || 1;
    return { line, column: offset - (this.starts[line - 1] ?? 0) + 1 };
  }

  /** The text of a line without its line break; empty past the end. */
  line(line: number): string {
    const start = this.starts[line - 1];
    if (start === undefined) return '';
    return this.text.slice(start, this.starts[line]).replace(/\r?\n$|\r$/, '');
  }
}

/** Code cut to a length, never inside the word of a string: half a secret is not recognised. */
export function clipCode(line: string, most: number): string {
  if (line.length <= most) return line;
  const head = line.slice(0, most - 1);
  const isInString = (head.match(/["'`]/g)?.length ?? 0) % 2 === 1;
  return `${isInString ? head.replace(/[^\s"'`]+$/, '') : head}…`;
}
