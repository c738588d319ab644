import type { Outline, OutlinedFunction } from '@bug-hunter/analyzer/internal';
import { groupBy } from '@bug-hunter/contracts/internal';
import { linesOf, type Library, type Slice } from '@bug-hunter/review/internal';

/** A class that is only made or named is shown up to its first method, if it is longer than this. */
const LONG_CLASS = 40;

/** The outlined functions that a model may see, and which of their lines have been sent. */
export class Code {
  private readonly byId: ReadonlyMap<string, OutlinedFunction>;
  private readonly byFile: ReadonlyMap<string, OutlinedFunction[]>;
  private readonly sent = new Map<string, Set<number>>();

  constructor(
    outlines: readonly Outline[],
    readonly library: Library,
    readonly countTokens: (text: string) => number,
  ) {
    const visible = new Set(library.paths);
    const all = outlines.flatMap(({ functions }) => functions).filter((f) => visible.has(f.file));
    this.byId = new Map(all.map((one) => [one.id, one]));
    this.byFile = groupBy(all, ({ file }) => file);
  }

  /** A component that a page only renders is left out. */
  callsOf(id: string): string[] {
    const called = this.byId.get(id)?.calls.flatMap((one) => this.byId.get(one) ?? []) ?? [];
    return called.flatMap((one) => (one.renders ? [] : one.id));
  }

  inFile(file: string): readonly OutlinedFunction[] {
    return this.byFile.get(file) ?? [];
  }

  /** The innermost function at a line. */
  at({ file, line }: { file: string; line: number }): OutlinedFunction | undefined {
    return this.inFile(file)
      .filter(({ start, end }) => start <= line && line <= end)
      .sort((a, b) => a.end - a.start - (b.end - b.start))[0];
  }

  /** None for a function that is not known, or that must not be shown. */
  sliceOf(id: string): Slice[] {
    const own = this.byId.get(id);
    if (!own) return [];
    const { file, start, end } = own;
    const inner = this.inFile(file).filter((one) => one.start > start && one.end <= end);
    const cut = end - start > LONG_CLASS ? inner.map((one) => one.start - 1) : [];
    return [{ file, start, end: cut.reduce((a, b) => Math.min(a, b), end) }];
  }

  tokensOf(slices: readonly Slice[]): number {
    return slices.reduce((sum, slice) => {
      const text = this.library.text(slice.file);
      return sum + (text ? this.countTokens(linesOf(text, slice).join('\n')) : 0);
    }, 0);
  }

  unsent(slices: readonly Slice[]): Slice[] {
    return slices.flatMap((slice) =>
      runsOf(slice, (line) => !this.sent.get(slice.file)?.has(line)),
    );
  }

  /** The parts of these that were not sent before. From now on they count as sent. */
  send(slices: readonly Slice[]): Slice[] {
    return slices.flatMap((slice) => {
      const fresh = this.library.text(slice.file) ? this.unsent([slice]) : [];
      const sent = this.sent.get(slice.file) ?? new Set();
      this.sent.set(slice.file, sent);
      for (let line = slice.start; line <= slice.end; line++) sent.add(line);
      return fresh;
    });
  }
}

/** The longest runs of a slice's lines that pass a test. */
export function runsOf({ file, start, end }: Slice, test: (line: number) => boolean): Slice[] {
  const runs: Slice[] = [];
  for (let line = start; line <= end; line++) {
    if (!test(line)) continue;
    const last = runs.at(-1);
    if (last?.end === line - 1) last.end = line;
    else runs.push({ file, start: line, end: line });
  }
  return runs;
}
