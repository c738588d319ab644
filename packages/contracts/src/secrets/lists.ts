import { literalAt, matchAt } from './source-text.js';

/** Bounds the work for each list. */
const MOST_MARKS = 400;
const DEEPEST = 4;
const LONGEST_STRETCH = 200;
const MARK = new RegExp(
  String.raw`[^"'\x60\\()[\]{},;\r\n#/]{0,${LONGEST_STRETCH}}(\\?["'\x60]|(?:#|//).{0,${LONGEST_STRETCH}}|[^])`,
  'y',
);
const BLANK = /(?:\s|(?:#|\/\/).{0,200}){0,200}/y;

/**
 * Where each item of a list starts, from its first to the bracket that closes it. A list with no
 * brackets, as in `a, b = 1, 2`, ends with its line.
 */
export function itemsAt(text: string, from: number, isBare: boolean = false): number[] {
  const past = (at: number): number => at + (matchAt(BLANK, text, at)?.[0].length ?? 0);
  const starts = [past(from)];
  for (
    let [at, depth, count] = [past(from), 0, 0];
    count < MOST_MARKS && depth <= DEEPEST;
    count++
  ) {
    const [all, mark = ''] = matchAt(MARK, text, at) ?? [];
    if (all === undefined) break;
    at = literalAt(text, at + all.length - mark.length)?.next ?? at + all.length;
    if (/^[([{]$/.test(mark)) depth++;
    else if (/^[)\]}]$/.test(mark) && --depth < 0) break;
    else if (depth === 0 && mark === ',') starts.push((at = past(at)));
    else if (depth === 0 && (mark === ';' || (isBare && /^[\r\n]$/.test(mark)))) break;
  }
  return starts.filter((start) => !/[)\]}]/.test(text[start] ?? ')'));
}
