import type { FileCoverage, Report } from '@bug-hunter/contracts/internal';
import { limitsOf } from './gaps.js';
import { reasonOf } from './summary.js';

export const SHORTFALL_TITLES = {
  skipped: 'Skipped by rule',
  'not-analysed': 'Not analysed',
  limited: 'Analysed with gaps',
  failed: 'Failed',
} as const;

/** A line of a list: a place, and why it is listed. */
export interface FileEntry {
  file: string;
  line?: number | undefined;
  symbol?: string | undefined;
  reason: string;
}

export function placeOf({ file, line, symbol }: Omit<FileEntry, 'reason'>): string {
  return file + (line === undefined ? '' : `:${line}`) + (symbol ? ` in ${symbol}` : '');
}

/** A file, or a part of one, that a reader might wrongly take as analysed. */
interface Shortfall extends FileEntry {
  kind: keyof typeof SHORTFALL_TITLES;
}

/** Only a file's content reveals these. The other skips follow from its path, and are counted. */
const NAMED_SKIPS: readonly (string | undefined)[] = ['minified', 'bundle', 'data', 'binary'];

export function shortfallsOf(report: Report): Shortfall[] {
  const gaps = limitsOf(report);
  const hasGap = new Set(gaps.map((gap) => gap.file));
  const ofFile = (file: FileCoverage): Shortfall[] => {
    if (file.outcome === 'scanned') return [];
    if (file.outcome === 'skipped' && !NAMED_SKIPS.includes(file.reason)) return [];
    if (file.outcome === 'limited' && hasGap.has(file.path)) return [];
    return [{ kind: file.outcome, file: file.path, reason: reasonOf(file) }];
  };
  return [
    ...report.files.flatMap(ofFile),
    ...gaps.map((gap): Shortfall => ({ ...gap, kind: 'limited', reason: reasonOf(gap) })),
  ];
}
