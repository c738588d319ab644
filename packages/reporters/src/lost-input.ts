import type { Report } from '@bug-hunter/contracts';
import { blindGapsOf, type BlindGap } from './gaps.js';
import { harmlessText } from './harmless-text.js';
import { placeOf } from './shortfalls.js';
import { counted } from './summary.js';
import type { Terminal } from './terminal.js';

export const LOST_INPUT = 'Where input is lost';
export const HOW_TO_CLOSE =
  'To close a gap, put its rows under "models" in bug-hunter.config.json. Write a sink row instead if the call is dangerous, and a sanitizer if it cleans.';

const LARGEST: number = 3;

/** The gaps to list, and what to say of the others. */
export function gapsToShow(
  report: Report,
  showGaps: boolean | undefined,
): { shown: BlindGap[]; rest: string | undefined } {
  const all = blindGapsOf(report);
  const shown = showGaps ? all : all.slice(0, LARGEST);
  const hidden = all.length - shown.length;
  return { shown, rest: hidden > 0 ? counted(hidden, 'more cause') : undefined };
}

/** Such as `12 places, 3 entry points`. */
export function extentOf({ cause }: BlindGap): string {
  const reached = cause.entryPoints > 0 ? `, ${counted(cause.entryPoints, 'entry point')}` : '';
  return counted(cause.count, 'place') + reached;
}

/** As they stand in a JSON list, one to a line. */
export function rowLines({ cause: { rows } }: BlindGap): string[] {
  return rows.map((row, at) => JSON.stringify(row) + (at < rows.length - 1 ? ',' : ''));
}

export function lostInputLines(
  report: Report,
  showGaps: boolean | undefined,
  terminal: Terminal,
): string[] {
  const { shown, rest } = gapsToShow(report, showGaps);
  if (shown.length === 0) return [];
  const dim = (line: string): string => terminal.paint('dim', line);
  const gapLines = (gap: BlindGap): string[] => {
    const [first = gap, ...others] = showGaps ? gap.cause.places : [gap];
    return [
      ...terminal.wrap(gap.detail, 2).map((line) => `  ${line}`),
      dim(harmlessText(`    ${extentOf(gap)}: ${placeOf(first)}`)),
      ...others.map((place) => dim(harmlessText(`      ${placeOf(place)}`))),
      ...rowLines(gap).map((line) => `    ${terminal.paint('cyan', harmlessText(line))}`),
    ];
  };
  const hint = `${rest ? `${rest}: see --show-gaps. ` : ''}${HOW_TO_CLOSE}`;
  return [
    terminal.paint('bold', LOST_INPUT),
    ...shown.flatMap(gapLines),
    ...terminal.wrap(hint, 2).map((line) => `  ${dim(line)}`),
  ];
}
