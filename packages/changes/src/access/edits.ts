import { LineMap, groupBy } from '@bug-hunter/contracts/internal';
import { diffArrays } from 'diff';
import type { SnapshotDiff } from '../diff-snapshots.js';
import { bare } from '../remembered.js';

/** A file that differs in more lines counts as rewritten. */
const MOST_EDITED_LINES = 2000;
const MOST_COLUMNS = 1000;
const COMMENT = /^\s*(?:\/\/|\/\*(?!.*\*\/\s*\S)|\*(?:\s|\/|$)|#(?![a-z_]\w*\s*[(=;]))/;
const SUPPRESSION = /(?:\/\/|\/\*|#)\s*bug-hunter-ignore.*/;

export interface Line {
  number: number;
  text: string;
}

/** Lines that a change puts in the place of others. Comments and layout do not count. */
export interface Edit {
  file: string;
  earlierFile: string;
  removed: Line[];
  added: Line[];
  /** Where it is in the earlier file, also when it removes nothing. */
  earlierLine: number;
  /** The line of the later file to point to: its first, or else a neighbour. */
  line: number | undefined;
  /** The words that only `removed` has, and those that only `added` has. */
  dropped: ReadonlySet<string>;
  gained: ReadonlySet<string>;
}

export interface ChangedCode extends SnapshotDiff {
  textOf(side: 'earlier' | 'later', path: string): string | undefined;
  /** The earlier files that no later one continues. */
  deleted?: readonly string[];
}

export function wordsOf(text: string): string[] {
  return text.match(/[\w$]+/g) ?? [];
}

const wordsIn = (lines: readonly Line[]): Set<string> =>
  new Set(lines.flatMap(({ text }) => wordsOf(text)));

/** By later file, the lines that a change writes, or that stand next to code which it removes. */
export function editedLines(change: ChangedCode): Map<string, number[]> {
  const byFile = groupBy(new Edits(change).all(), ({ file }) => file);
  const linesOf = ({ added, line }: Edit): number[] =>
    added.length > 0 || line === undefined ? added.map(({ number }) => number) : [line];
  return new Map([...byFile].map(([file, edits]) => [file, edits.flatMap(linesOf)]));
}

/** The edits of a change, each file's worked out at the first need. */
export class Edits {
  private readonly byFile: Map<string, Edit[]> = new Map();
  private readonly code: Map<string, Line[]> = new Map();
  private readonly earlierPaths: ReadonlyMap<string, string>;

  constructor(private readonly change: ChangedCode) {
    this.earlierPaths = new Map([...change.renames].map(([from, to]) => [to, from]));
  }

  laterPath(path: string): string {
    return this.change.renames.get(path) ?? path;
  }

  earlierPath(path: string): string {
    return this.earlierPaths.get(path) ?? path;
  }

  /** The lines of code in a range of a file. */
  lines(side: 'earlier' | 'later', path: string, first = 1, last = Infinity): Line[] {
    const key = `${side} ${path}`;
    let all = this.code.get(key);
    if (!all) {
      const map = new LineMap(this.change.textOf(side, path) ?? '');
      all = Array.from({ length: map.count }, (_, at) => ({
        number: at + 1,
        text: map
          .line(at + 1)
          .slice(0, MOST_COLUMNS)
          .replace(SUPPRESSION, ''),
      })).filter(({ text }) => !COMMENT.test(text) && bare(text) !== '');
      this.code.set(key, all);
    }
    return all.filter(({ number }) => first <= number && number <= last);
  }

  /** The files that it edits, adds or deletes. */
  files(): string[] {
    return [...this.change.changed, ...(this.change.deleted ?? [])];
  }

  all(): Edit[] {
    return [...this.change.changed].flatMap((file) => this.in(file));
  }

  /** Whether the change writes something new into these lines of a later file. */
  addsTo(file: string, first: number, last: number = first): boolean {
    return this.in(file).some(
      ({ added, gained }) =>
        gained.size > 0 && added.some(({ number }) => first <= number && number <= last),
    );
  }

  /** Whether it takes code out of this line of an earlier file, and puts none in its place. */
  deletes({ file, line }: { file: string; line: number }): boolean {
    const later = this.laterPath(file);
    if (this.change.textOf('later', later) === undefined) return true;
    return this.in(later).some(
      ({ removed, gained }) => gained.size === 0 && removed.some(({ number }) => number === line),
    );
  }

  private in(file: string): Edit[] {
    const edits = this.byFile.get(file) ?? (this.change.changed.has(file) ? this.diff(file) : []);
    this.byFile.set(file, edits);
    return edits;
  }

  private diff(file: string): Edit[] {
    const earlierFile = this.earlierPath(file);
    const [before, after] = [this.lines('earlier', earlierFile), this.lines('later', file)];
    const edit = (from: number, removes: number, to: number, adds: number): Edit => {
      const [removed, added] = [before.slice(from, from + removes), after.slice(to, to + adds)];
      const [old, fresh] = [wordsIn(removed), wordsIn(added)];
      // A closing brace is no statement, so a suppression comment could not cover it.
      const near = [...added, after[to], after[to - 1]].find((one) => one && /\w/.test(one.text));
      return {
        ...{ file, earlierFile, removed, added },
        earlierLine: (before[from] ?? before.at(-1))?.number ?? 1,
        line: (near ?? after[to] ?? after.at(-1))?.number,
        dropped: new Set([...old].filter((word) => !fresh.has(word))),
        gained: new Set([...fresh].filter((word) => !old.has(word))),
      };
    };
    const keys = (lines: Line[]): string[] => lines.map(({ text }) => bare(text));
    const parts = diffArrays(keys(before), keys(after), { maxEditLength: MOST_EDITED_LINES });
    if (!parts) return [edit(0, before.length, 0, after.length)];

    const edits: Edit[] = [];
    let [from, to, removes, adds] = [0, 0, 0, 0];
    for (const { added, removed, count } of [
      ...parts,
      { added: false, removed: false, count: 0 },
    ]) {
      if (added) adds += count;
      else if (removed) removes += count;
      else {
        // Neighbouring routes that are each edited are edits of their own.
        if (removes !== adds) edits.push(edit(from, removes, to, adds));
        else for (let at = 0; at < adds; at++) edits.push(edit(from + at, 1, to + at, 1));
        [from, to, removes, adds] = [from + removes + count, to + adds + count, 0, 0];
      }
    }
    return edits;
  }
}
