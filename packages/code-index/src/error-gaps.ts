import { LineMap, type Gap } from '@bug-hunter/contracts/internal';
import { enclosingSymbol } from './enclosing-symbol.js';
import type { CodeSymbol } from './language.js';

export interface SyntaxProblem {
  start: number;
  detail: string;
}

/** One mistake sets off many errors, so only the first lines that have one are listed. */
const MAX_ERROR_GAPS = 5;

export const MOSTLY_ERRORS = 'syntax errors take up half of it or more';
export const SWALLOWED = 'a syntax error swallows the code after it';

/** The gaps for the errors, given in source order, that a parser recovered from. */
export function errorGaps(
  errors: Iterable<SyntaxProblem>,
  { path, lines, symbols }: { path: string; lines: LineMap; symbols: readonly CodeSymbol[] },
): Gap[] {
  const gaps: Gap[] = [];
  for (const { start, detail } of errors) {
    if (gaps.length === MAX_ERROR_GAPS) break;
    const line = Math.min(lines.position(start).line, Math.max(1, lines.count));
    if (gaps.at(-1)?.line === line) continue;
    const symbol = enclosingSymbol(symbols, start)?.qualifiedName;
    gaps.push({ file: path, line, ...(symbol && { symbol }), reason: 'parse-error', detail });
  }
  return gaps;
}

/** Whether at least half of the lines that are not blank have an error. */
export function errorsFillHalf(errors: readonly SyntaxProblem[], code: string): boolean {
  if (errors.length === 0) return false;
  const lines = new LineMap(code);
  const broken = new Set(errors.map(({ start }) => lines.position(start).line));
  return 2 * broken.size >= (code.match(/\S.*/g)?.length ?? 0);
}
