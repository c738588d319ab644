import type { TraceStep } from '@bug-hunter/contracts/internal';
import { excerptOf } from './excerpt.js';
import { harmlessText } from './harmless-text.js';
import { foldedTrace } from './trace-outline.js';
import { columnsOf, type Terminal, type Tone } from './terminal.js';

/** A note moves left rather than wrap into a column narrower than this. */
const MIN_NOTE_WIDTH: number = 40;
const ROLE_TONES: Readonly<Record<TraceStep['role'], Tone>> = {
  source: 'yellow',
  step: 'cyan',
  sink: 'red',
};

function underline(width: number, tee: number): string {
  if (width < 3) return '┬'.padEnd(width, '─');
  return `╰${'─'.repeat(tee - 1)}┬${'─'.repeat(width - tee - 2)}╯`;
}

function stepLines(step: TraceStep, label: string, terminal: Terminal): string[] {
  const { file, startLine } = step.location;
  const tone = ROLE_TONES[step.role];
  const number = String(startLine).padStart(8);
  const margin = number.length + 3;
  const room = terminal.width - margin;
  const { text, start, width } = excerptOf(step, room, terminal.graphemes);
  const tee = Math.floor((width - 1) / 2);
  const noteWidth = Math.min(columnsOf(harmlessText(step.note)), MIN_NOTE_WIDTH);
  const noteStart = Math.max(0, Math.min(start + tee, room - noteWidth));
  const below = (column: number, mark: string): string =>
    `${' '.repeat(number.length)} ${terminal.paint('dim', '│')} ${' '.repeat(column)}${terminal.paint(tone, mark)}`;
  return [
    `  ${terminal.paint(tone, label.padEnd(7))} ${harmlessText(file)}:${startLine}`,
    `${terminal.paint('dim', `${number} │`)} ${text}`,
    below(start, underline(width, tee)),
    ...terminal.wrap(step.note, margin + noteStart).map((line) => below(noteStart, line)),
  ];
}

/** Each step with its code underlined. A long trace keeps its two ends. */
export function traceLines(trace: readonly TraceStep[], terminal: Terminal): string[] {
  return foldedTrace(trace).flatMap((part) =>
    typeof part === 'number'
      ? [terminal.paint('dim', `  …       ${part} more steps, in JSON output`)]
      : stepLines(part.step, part.label, terminal),
  );
}
