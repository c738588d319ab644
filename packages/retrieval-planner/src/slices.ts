import type { Candidate } from './candidates.js';
import type { CodeSymbol } from './graph.js';
import type { SelectedFile, Slice } from './schema.js';

const MOST_SYMBOLS: number = 8;
/** Lines kept on each side of a citation that no symbol encloses. */
const MARGIN: number = 10;
const CALLABLE: readonly (string | null)[] = ['function', 'method', 'class'];

export interface Focus {
  /** The symbols that matter most, best first. */
  symbols: SelectedFile['symbols'];
  /** What must be read if the whole file is not. Empty when that is not known. */
  slices: Slice[];
}

export function focusOn(candidate: Candidate, symbols: readonly CodeSymbol[]): Focus {
  const { cited, named, words, called, whole } = candidate;
  const enclosing = cited.map((range) => enclosingSymbol(symbols, range));
  const isNamed = ({ name, qualifiedName = name }: CodeSymbol): boolean =>
    named.has(name) || named.has(qualifiedName);
  const relevant = new Set(
    symbols.filter(
      (symbol) =>
        isNamed(symbol) ||
        enclosing.includes(symbol) ||
        words.has(symbol.name.toLowerCase()) ||
        (!candidate.direct && called.has(symbol.name)),
    ),
  );

  const scored = symbols.map((symbol) => ({
    name: symbol.name,
    kind: symbol.kind,
    lineStart: symbol.range?.lineStart ?? null,
    lineEnd: symbol.range?.lineEnd ?? null,
    score:
      (relevant.has(symbol) ? 20 : 0) +
      (symbol.exported ? 5 : 0) +
      (CALLABLE.includes(symbol.kind) ? 3 : 0),
  }));
  const ranked = scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);

  // A named symbol whose lines are unknown could be anywhere in the file.
  const unplaced = symbols.some((symbol) => isNamed(symbol) && !symbol.range);
  const ranges = [
    ...[...relevant].flatMap(({ range }) => range ?? []),
    ...cited.filter((_, at) => !enclosing[at]).map(widen),
  ];
  return {
    symbols: (ranked.length > 0 ? ranked : scored).slice(0, MOST_SYMBOLS),
    slices: whole || unplaced ? [] : merge(ranges),
  };
}

/** The smallest function or class around the range. A variable says too little on its own. */
function enclosingSymbol(symbols: readonly CodeSymbol[], cited: Slice): CodeSymbol | undefined {
  const size = ({ range }: CodeSymbol): number => (range ? range.lineEnd - range.lineStart : 0);
  return symbols
    .filter(({ kind }) => kind === null || CALLABLE.includes(kind))
    .filter(({ range }) => range && range.lineStart <= cited.lineStart)
    .filter(({ range }) => range && range.lineEnd >= cited.lineEnd)
    .sort((a, b) => size(a) - size(b))[0];
}

function widen({ lineStart, lineEnd }: Slice): Slice {
  return { lineStart: Math.max(1, lineStart - MARGIN), lineEnd: lineEnd + MARGIN };
}

function merge(ranges: Slice[]): Slice[] {
  const merged: Slice[] = [];
  for (const range of ranges.sort((a, b) => a.lineStart - b.lineStart)) {
    const last = merged.at(-1);
    if (last && range.lineStart <= last.lineEnd + 1) {
      last.lineEnd = Math.max(last.lineEnd, range.lineEnd);
    } else merged.push({ ...range });
  }
  return merged;
}
