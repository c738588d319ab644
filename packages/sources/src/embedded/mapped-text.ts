import { bisect } from '@bug-hunter/contracts/internal';

export interface Span {
  start: number;
  end: number;
}

/** `at` is where it begins in the text; `start` and `end` are what it stands for in the file. */
interface Piece extends Span {
  at: number;
  length: number;
}

/** Text that was put together from parts of a file, and knows where each part came from. */
export class MappedText {
  text: string = '';
  private readonly pieces: Piece[] = [];

  /** Adds text that stands for a range of the file: a copy of it, or what an escape means. */
  add(text: string, start: number, end: number = start + text.length): void {
    if (text === '') return;
    this.pieces.push({ at: this.text.length, length: text.length, start, end });
    this.text += text;
  }

  /** Adds text that the file does not hold, at the place where the last part ended. */
  insert(text: string, at: number = this.pieces.at(-1)?.end ?? 0): void {
    this.add(text, at, at);
  }

  append(other: MappedText, from: number = 0, to: number = other.text.length): void {
    for (let at = from; at < to;) {
      const piece = other.pieceAt(at);
      const end = Math.min(to, piece.at + piece.length);
      this.add(other.text.slice(at, end), other.startOf(at), other.endOf(end));
      at = end;
    }
  }

  /** Where in the file the character at `offset` starts. */
  startOf(offset: number): number {
    const { at, length, start, end } = this.pieceAt(offset);
    return length === end - start ? Math.min(end, start + offset - at) : start;
  }

  /** Where in the file the character before `offset` ends. */
  endOf(offset: number): number {
    const { at, length, start, end } = this.pieceAt(offset - 1);
    return length === end - start ? Math.min(end, start + offset - at) : end;
  }

  private pieceAt(offset: number): Piece {
    const last = bisect(this.pieces, ({ at }) => at <= offset) - 1;
    return this.pieces[Math.max(0, last)] ?? { at: 0, length: 0, start: 0, end: 0 };
  }
}
