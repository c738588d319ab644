import type { EntryPoint } from '@bug-hunter/contracts';
import { wordsOf, type Edit, type Edits, type Line } from './edits.js';
import { namesOnlyIn, type Loss } from './losses.js';

/** Decorators and a route's own call stand this far above a handler. */
const LINES_ABOVE = 8;
const LINES_OF_A_CHECK = 12;
const LINES_OF_A_HELPER = 30;
const LEAST_SCORE = 10;
/** How a function, a value at the top of a file and a method begin. */
const DEFINITIONS = [
  /\b(?:def|function) ([\w$]+)/,
  /^(?:export )?(?:class |const |let |var |[\w$.]+\.)?([\w$]+)\s?(?:[:=({]|extends)/,
  /^\s+(?:[a-z]+ ){0,3}(?!(?:if|for|while|switch|catch)\b)([\w$]+)\(.*\{$/,
];
const ASSIGNED = /(?<![\w$])([\w$]+)['"\]]{0,2}\s?[:=](?![=>])/;

/** What an edit's text says of the code that it may bear on. */
interface Clues {
  edit: Edit;
  own: ReadonlySet<string>;
  around: ReadonlySet<string>;
  /** The setting that it assigns, and the function or the value that it lies in. */
  defines: string[];
}

const textOf = (lines: readonly Line[]): string => lines.map(({ text }) => text).join('\n');
const lowerWords = (text: string): Set<string> => new Set(wordsOf(text.toLowerCase()));

function cluesOf(edit: Edit, edits: Edits): Clues {
  const { earlierFile: file, earlierLine: line, removed, added } = edit;
  const own = textOf([...removed, ...added]);
  const above = edits.lines('earlier', file, line - LINES_OF_A_HELPER, line);
  const holders = DEFINITIONS.map((start) =>
    above.map(({ text }) => start.exec(text)?.[1]).findLast(Boolean),
  );
  return {
    edit,
    own: lowerWords(own),
    around: lowerWords(textOf(edits.lines('earlier', file, line - 3, line + removed.length + 2))),
    defines: [ASSIGNED.exec(own)?.[1], ...holders].flatMap((name) => name ?? []),
  };
}

/** How many lines lie between an edit and a range of an earlier file. */
function distance(edit: Edit, file: string, first: number, last: number = first): number {
  if (edit.earlierFile !== file) return Infinity;
  const end = edit.removed.at(-1)?.number ?? edit.earlierLine;
  return Math.max(0, first - end, edit.earlierLine - last);
}

/** Finds the edit that most likely took a protection from a route. */
export class Blame {
  private clues: Clues[] | undefined;

  constructor(
    private readonly edits: Edits,
    private readonly canReportOn: (path: string) => boolean,
  ) {}

  editFor(was: EntryPoint, now: EntryPoint, loss: Loss): Edit | undefined {
    this.clues ??= this.edits.all().map((edit) => cluesOf(edit, this.edits));
    const score = this.scorer(was, now, loss);
    const bonus = this.clues.length === 1 ? LEAST_SCORE : 0;
    let best: { edit?: Edit; points: number } = { points: LEAST_SCORE - 1 };
    for (const clues of this.clues) {
      const points = score(clues) + bonus;
      if (points > best.points) best = { edit: clues.edit, points };
    }
    return best.edit && this.canReportOn(best.edit.file) ? best.edit : undefined;
  }

  private scorer(was: EntryPoint, now: EntryPoint, { had, use }: Loss): (clues: Clues) => number {
    const { handler, path, method = '' } = was;
    const stages = namesOnlyIn(was.chain, now.chain).flatMap(wordsOf);
    const ofCheck = wordsOf(had?.code ?? '');
    const [from, to] = [(had?.line ?? 0) - LINES_OF_A_CHECK, (had?.line ?? 0) + 2];
    const read = new Set(had && wordsOf(textOf(this.edits.lines('earlier', had.file, from, to))));
    const names = [path.replace(/\{[^{}]*\}/g, ''), handler.name ?? '', method].flatMap(
      (text) => wordsOf(text.toLowerCase()).at(-1) ?? [],
    );
    const isLocal = stages.length > 0 || had?.file === handler.file;
    return ({ edit, own, around, defines }) => {
      const drops = (words: string[]): boolean => words.some((word) => edit.dropped.has(word));
      const count = (words: ReadonlySet<string>): number =>
        names.filter((name) => words.has(name)).length;
      const toCheck = had ? distance(edit, had.file, had.line) : Infinity;
      const toHandler = distance(edit, handler.file, handler.line, handler.endLine);
      const isAbove = edit.earlierLine <= handler.endLine && toHandler <= LINES_ABOVE;
      const holdsUse = edit.file === use?.file && edit.added.some((one) => one.number === use.line);
      const signs: [holds: boolean, points: number][] = [
        [toCheck === 0 && edit.removed.length > 0, 50],
        [drops(stages), 40],
        [holdsUse, 40],
        [toCheck <= LINES_OF_A_CHECK, 24 - toCheck],
        [defines.some((name) => read.has(name)), 20],
        [isAbove, (isLocal ? 18 : 8) - toHandler],
        [drops(ofCheck), 8],
        [true, 5 * count(own)],
        [isLocal, count(around)],
      ];
      return signs.reduce((sum, [holds, points]) => sum + (holds ? points : 0), 0);
    };
  }
}
