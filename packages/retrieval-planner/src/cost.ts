import { LineMap } from '@bug-hunter/contracts';
import { memoized } from '@bug-hunter/contracts/internal';
import type { IndexedFile } from './graph.js';
import type { Slice } from './schema.js';

const BYTES_PER_TOKEN: number = 4;

export interface SourceAccess {
  /** The text of a file, by its relative path. It prices slices, and files that the index lacks. */
  readSource?: (path: string) => string | undefined;
  /** Default: a quarter of the bytes, which is only an estimate. */
  countTokens?: (text: string) => number;
}

/** One way to read a file: its slices, or all of it when there are none. */
export interface Reading {
  slices: Slice[];
  tokens: number;
}

/** The prices of one file. Its text is read at most once, and only if needed. */
export class FileCost {
  private readonly text = memoized(() => this.access.readSource?.(this.path));

  constructor(
    private readonly path: string,
    private readonly file: IndexedFile | undefined,
    private readonly access: SourceAccess,
  ) {}

  /** Undefined when neither the index nor the source gives a size. */
  whole(): Reading | undefined {
    const bytes = this.file?.bytes ?? this.file?.size;
    const listed = this.file?.estimatedTokens ?? this.file?.tokens;
    if (listed !== undefined) return reading([], listed);
    if (bytes !== undefined) return reading([], bytes / BYTES_PER_TOKEN);
    const text = this.text();
    return text === undefined ? undefined : reading([], this.count(text));
  }

  /** Undefined when the slices cannot be priced, lie past the end, or save nothing. */
  sliced(wanted: readonly Slice[], whole: Reading): Reading | undefined {
    if (wanted.length === 0) return undefined;
    const text = this.text();
    const lines = text === undefined ? undefined : new LineMap(text);
    const lineCount = lines?.count ?? this.file?.lineCount ?? 0;
    if (wanted.some(({ lineStart }) => lineStart > lineCount)) return undefined;
    const slices = wanted.map((slice) => ({
      ...slice,
      lineEnd: Math.min(slice.lineEnd, lineCount),
    }));
    const covered = slices.reduce((sum, slice) => sum + lengthOf(slice), 0);
    const tokens = lines
      ? slices.reduce((sum, slice) => sum + this.count(textOf(lines, slice)), 0)
      : (whole.tokens * covered) / lineCount;
    return covered < lineCount && tokens < whole.tokens ? reading(slices, tokens) : undefined;
  }

  private count(text: string): number {
    return this.access.countTokens?.(text) ?? Buffer.byteLength(text) / BYTES_PER_TOKEN;
  }
}

function reading(slices: Slice[], tokens: number): Reading {
  return { slices, tokens: Math.max(1, Math.ceil(tokens)) };
}

function lengthOf({ lineStart, lineEnd }: Slice): number {
  return lineEnd - lineStart + 1;
}

function textOf(lines: LineMap, slice: Slice): string {
  const line = (_: unknown, at: number): string => `${lines.line(slice.lineStart + at)}\n`;
  return Array.from({ length: lengthOf(slice) }, line).join('');
}
