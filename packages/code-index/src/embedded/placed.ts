import { LineMap, type Gap } from '@bug-hunter/contracts/internal';
import type { EmbeddedCode } from '@bug-hunter/sources/internal';
import type { ParsedSource, SourceText } from '../language.js';

const MOST_GAPS = 5;

/** The lines of the file, for offsets into the code that was taken from it. */
class EmbeddedLines extends LineMap {
  constructor(
    text: string,
    private readonly code: EmbeddedCode['code'],
  ) {
    super(text);
  }

  override position(offset: number): { line: number; column: number } {
    return super.position(this.code.startOf(offset));
  }
}

/** Parses the code of a page or a notebook, and moves each offset to its place in the file. */
export async function parsePlaced(
  { path, text }: SourceText,
  { code, unread }: EmbeddedCode,
  parse: (lines: LineMap) => ParsedSource | Promise<ParsedSource>,
): Promise<ParsedSource> {
  const parsed = await parse(new EmbeddedLines(text, code));
  const placed = (start: number, end: number): { start: number; end: number } => {
    const first = code.startOf(start);
    return { start: first, end: Math.max(first, code.endOf(end)) };
  };
  const { ir } = parsed;
  ir?.start.forEach((start, node) => {
    const span = placed(start, ir.end[node] ?? start);
    [ir.start[node], ir.end[node]] = [span.start, span.end];
  });
  const lines = new LineMap(text);
  const gaps = unread.slice(0, MOST_GAPS).map(({ start, detail }): Gap => {
    return { file: path, line: lines.position(start).line, reason: 'unknown-construct', detail };
  });
  return {
    ...parsed,
    symbols: parsed.symbols.map((symbol) => ({ ...symbol, ...placed(symbol.start, symbol.end) })),
    gaps: [...parsed.gaps, ...gaps],
  };
}
