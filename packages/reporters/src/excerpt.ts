import type { TraceStep } from '@bug-hunter/contracts/internal';
import stringWidth from 'string-width';
import { harmlessText } from './harmless-text.js';

/** One printable line of code, and the terminal columns (from 0) that its step covers. */
interface Excerpt {
  text: string;
  start: number;
  width: number;
}

interface Cell {
  text: string;
  width: number;
  /** Just past the cell, in UTF-16 units of the step's code. */
  end: number;
}

/** Bounds the work on a minified line; far more than a terminal shows. */
const REACH: number = 600;
const ELLIPSIS: string = '…';

function widthOf(cells: readonly Cell[]): number {
  return cells.reduce((sum, cell) => sum + cell.width, 0);
}

function textOf(cells: readonly Cell[]): string {
  return cells.map((cell) => cell.text).join('');
}

function take(cells: readonly Cell[], room: number): Cell[] {
  let used = 0;
  return cells.filter((cell) => (used += cell.width) <= room);
}

function cellsOf(code: string, from: number, to: number, graphemes: Intl.Segmenter): Cell[] {
  return Array.from(graphemes.segment(code.slice(from, to)), ({ segment, index }) => {
    const text = segment === '\t' ? '  ' : harmlessText(segment);
    return { text, width: stringWidth(text), end: from + index + segment.length };
  });
}

/** The step's line without its indentation, cut to `room` columns around the step's range. */
export function excerptOf(step: TraceStep, room: number, graphemes: Intl.Segmenter): Excerpt {
  const { location, codeColumn = 1 } = step;
  const code = step.code.trimEnd();
  const indent = code.length - code.trimStart().length;
  const start = Math.max(indent, Math.min(location.startColumn - codeColumn, code.length));
  const end = location.endLine > location.startLine ? code.length : location.endColumn - codeColumn;
  const from = Math.max(indent, start - REACH);
  const cells = cellsOf(code, from, start + REACH, graphemes);

  const before = cells.filter((cell) => cell.end <= start);
  const rest = cells.slice(before.length);
  const span = rest.filter((cell, index) => (rest[index - 1]?.end ?? start) < end);

  // The range comes first, then a little of what follows it, then what leads up to it.
  const fits = widthOf(cells) + 1 <= room;
  const wanted = Math.min(widthOf(rest), widthOf(span) + 12);
  const leadRoom = fits ? room : Math.max(Math.floor(room / 4), room - wanted - 2);
  const lead = take(before.toReversed(), leadRoom).reverse();
  const head = lead.length < before.length || from > indent || codeColumn > 1 ? ELLIPSIS : '';
  const offset = head.length + widthOf(lead);
  const cut = offset + widthOf(rest) > room || start + REACH < code.length;
  const shown = cut ? take(rest, room - offset - 1) : rest;
  return {
    text: head + textOf(lead) + textOf(shown) + (cut ? ELLIPSIS : ''),
    start: offset,
    width: Math.max(1, widthOf(shown.slice(0, span.length))),
  };
}
