import { groupBy, type LineMap } from '@bug-hunter/contracts/internal';
import type { Library, Lines, Slice, SourceSymbol } from './setting.js';

const LONGEST_CONTEXT_LINE = 1_000;

export function wholeFile(library: Library, file: string): Slice {
  return { file, start: 1, end: library.text(file)?.count ?? 0 };
}

/** All of them by default, and none of a file that has no text. */
export function linesOf(
  text: LineMap | undefined,
  { start, end }: Lines = { start: 1, end: Infinity },
): string[] {
  if (!text) return [];
  const count = Math.max(0, Math.min(end, text.count) - start + 1);
  return Array.from({ length: count }, (_, at) => text.line(start + at));
}

export function clip(line: string, most: number = LONGEST_CONTEXT_LINE): string {
  return line.length > most ? `${line.slice(0, most)} [rest of the line left out]` : line;
}

/** The slice under a line that names it. Only context may have its long lines cut. */
export function show(library: Library, slice: Slice, as: 'subject' | 'context'): string {
  const text = library.text(slice.file);
  const lines = linesOf(text, slice);
  const range = `lines ${slice.start}-${slice.start + lines.length - 1} of ${text?.count ?? 0}`;
  const body = as === 'subject' ? lines : lines.map((line) => clip(line));
  return [`file ${JSON.stringify(slice.file)}, ${range}`, ...body].join('\n');
}

/** The slices as one text, file by file, or no text when there are none. */
export function showByFile(
  library: Library,
  slices: readonly Slice[],
  as: 'subject' | 'context',
): string[] {
  const texts = [...groupBy(slices, ({ file }) => file).values()].flatMap((ofFile) =>
    ofFile.map((slice, at) => {
      const text = show(library, slice, as);
      return at === 0 ? text : text.replace(/^.*, (lines \S+) of \d+/, '⋮ $1');
    }),
  );
  return texts.length === 0 ? [] : [texts.join('\n')];
}

export function holds(outer: Lines, inner: Lines): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** Whether one of the slices holds all of the place. */
export function isWithin(slices: readonly Slice[], place: Slice): boolean {
  return slices.some((one) => one.file === place.file && holds(one, place));
}

/** The function, or else the widest symbol, around a place. Past `most` lines, as many lines around it. */
export function around(library: Library, place: Slice, most: number): Slice {
  const { file, start } = place;
  const end = Math.min(place.end, start + most);
  const own = library.functions?.(file).find((one) => holds(one, { start, end }));
  if (own && own.end - own.start < most) return { file, start: own.start, end: own.end };
  const [widest] = library
    .symbols(file)
    .filter(({ lineStart, lineEnd }) => lineStart <= start && lineEnd >= end)
    .filter(({ lineStart, lineEnd }) => lineEnd - lineStart < most && lineEnd - lineStart > 1)
    .sort((a, b) => a.lineStart - b.lineStart);
  if (widest) return { file, start: widest.lineStart, end: widest.lineEnd };
  // What guards a line mostly stands above it.
  const above = Math.ceil(most / 3);
  return { file, start: Math.max(1, start - above), end: end + Math.ceil(above / 2) };
}

/** Joins slices that touch, and drops those of files that a model may not see. */
export function joined(library: Library, slices: readonly Slice[]): Slice[] {
  const known = slices.filter(({ file, start }) => start <= (library.text(file)?.count ?? 0));
  return [...groupBy(known, ({ file }) => file).values()].flatMap((ofFile) => {
    const apart: Slice[] = [];
    for (const slice of ofFile.toSorted((a, b) => a.start - b.start)) {
      const last = apart.at(-1);
      if (last && slice.start <= last.end + 3) last.end = Math.max(last.end, slice.end);
      else apart.push({ ...slice });
    }
    return apart;
  });
}

/** The place that `path`, `path:42` or `path:42-48` names. A bare path is its first line. */
export function placeOf(reference: string): Slice {
  const [, file = reference, start = '1', end = start] =
    /^(.+):(\d+)(?:-(\d+))?$/s.exec(reference) ?? [];
  return { file, start: Math.max(1, Number(start)), end: Number(end) };
}

export function referenceTo({ file, start, end }: Slice): string {
  return `${file}:${start === end ? start : `${start}-${end}`}`;
}

/**
 * Cuts a file into slices of at most `maxTokens` that hold each line once. A cut goes through as
 * few symbols as it can; where none are known, blank lines and indentation stand in for them.
 * A single line over the budget is a slice of its own.
 */
export function sliceFile(
  library: Library,
  file: string,
  maxTokens: number,
  countTokens: (text: string) => number,
  within: Lines = wholeFile(library, file),
): Slice[] {
  const lines = linesOf(library.text(file));
  const last = Math.min(within.end, lines.length);
  const cost = (at: number): number => countTokens(`${lines[at]}\n`);
  const harm = harmOfCuts(lines, library.symbols(file));
  const slices: Slice[] = [];
  for (let from = within.start - 1; from < last;) {
    let [next, cut, spent] = [from + 1, from + 1, cost(from)];
    while (next < last && (spent += cost(next)) <= maxTokens) {
      next += 1;
      if (next === last || (harm[next] ?? 0) <= (harm[cut] ?? 0)) cut = next;
    }
    slices.push({ file, start: from + 1, end: cut });
    from = cut;
  }
  return slices;
}

/** For each 0-based line, how bad it is to cut just above it. */
function harmOfCuts(lines: readonly string[], symbols: readonly SourceSymbol[]): number[] {
  const harm = lines.map((line, at): number => {
    if (/\S/.test(lines[at - 1] ?? '')) return 2;
    return /^[^\s})\]]/.test(line) ? 0 : 1;
  });
  for (const { lineStart, lineEnd } of symbols) {
    for (let at = lineStart; at < Math.min(lineEnd, lines.length); at++) {
      harm[at] = (harm[at] ?? 0) + 3;
    }
  }
  return harm;
}
