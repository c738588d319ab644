import type { EntryPoint } from '@bug-hunter/contracts';
import { wordsOf, type Edit, type Edits, type Line } from './edits.js';
import { namesOnlyIn, type Loss } from './losses.js';

/** Decorators and a route's own call stand this far above a handler. */
const LINES_ABOVE = 8;
const LINES_OF_A_CHECK = 12;
const LINES_OF_A_HELPER = 30;
/** How a function, a value at the top of a file and a method begin. */
const DEFINITIONS = [
  /(?:\b(?:def|function)|^func(?: \([^()]{1,80}\))?) ([\w$]+)/,
  /^(?:export )?(?:class |const |let |var |[\w$.]+\.)?([\w$]+)\s?(?:[:=({]|extends)/,
  /^\s+(?:[a-z]+ ){0,3}(?!(?:if|for|while|switch|catch)\b)([\w$]+)\(.*\{$/,
];
/** Many handlers and wrappers have these names, so they tell of none. */
const COMMON = /^(?:get|post|put|patch|delete|list|create|update|handler?|wrapper|router|app)$/i;
/** The attributes by which a class of Django's states its own access, over any default. */
const OVERRIDES = ['permission_classes', 'permission_required'];
const SWITCH = /(?<![\w$])([\w$]+)['"\]]{0,2}\s?[:=].{0,80}\b(?:true|false|True|False)\b/;

/** What an edit's text says of the code that it may bear on. */
interface Clues {
  edit: Edit;
  own: ReadonlySet<string>;
  around: ReadonlySet<string>;
  /** The switch that it sets, and the function or the value that it lies in. */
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
  const setting = SWITCH.exec(own)?.[1];
  return {
    edit,
    own: lowerWords(own),
    around: lowerWords(textOf(edits.lines('earlier', file, line - 3, line + removed.length + 2))),
    defines: [setting, ...holders].flatMap((name) => (name && !COMMON.test(name) ? name : [])),
  };
}

/** How many lines lie between an edit and a range of an earlier file. */
function distance(edit: Edit, file: string, first: number, last: number = first): number {
  if (edit.earlierFile !== file) return Infinity;
  const end = edit.removed.at(-1)?.number ?? edit.earlierLine;
  return Math.max(0, first - end, edit.earlierLine - last);
}

function total(signs: readonly [holds: boolean, points: number][]): number {
  return signs.reduce((sum, [holds, points]) => sum + (holds ? points : 0), 0);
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
    // The only edit of a change needs no sign.
    let best: { edit?: Edit; points: number } = { points: this.clues.length === 1 ? -1 : 0 };
    for (const clues of this.clues) {
      const points = score(clues);
      if (points > best.points) best = { edit: clues.edit, points };
    }
    return best.edit && this.canReportOn(best.edit.file) ? best.edit : undefined;
  }

  private scorer(was: EntryPoint, now: EntryPoint, { had, use }: Loss): (clues: Clues) => number {
    const { handler, path, method = '' } = was;
    const stages = namesOnlyIn(was.chain, now.chain).flatMap(wordsOf);
    const ofCheck = wordsOf(had?.code ?? '');
    const wordsAt = (file: string, first: number, last: number): string[] =>
      wordsOf(textOf(this.edits.lines('earlier', file, first, last)));
    const byCheck = new Set(had && wordsAt(had.file, had.line - LINES_OF_A_CHECK, had.line + 2));
    const byRoute = new Set([
      ...wordsAt(handler.file, handler.line - LINES_ABOVE, handler.endLine),
      ...was.chain.flatMap(({ name }) => wordsOf(name)),
    ]);
    const names = [path.replace(/\{[^{}]*\}/g, ''), handler.name ?? '', method].flatMap(
      (text) => wordsOf(text.toLowerCase()).at(-1) ?? [],
    );
    return ({ edit, own, around, defines }) => {
      const drops = (words: string[]): boolean => words.some((word) => edit.dropped.has(word));
      const count = (words: ReadonlySet<string>): number =>
        names.filter((name) => words.has(name)).length;
      const toCheck = had ? distance(edit, had.file, had.line) : Infinity;
      const toHandler = distance(edit, handler.file, handler.line, handler.endLine);
      const isAtRoute = edit.earlierLine <= handler.endLine && toHandler <= LINES_ABOVE;
      const isInBody = toHandler === 0 && edit.earlierLine > handler.line;
      const isElsewhere = edit.earlierFile !== handler.file;
      const signs = total([
        [toCheck === 0 && edit.removed.length > 0, 50],
        [toHandler === 0 && OVERRIDES.some((name) => own.has(name)), 50],
        [drops(stages), 40],
        [edit.file === use?.file && edit.added.some(({ number }) => number === use.line), 40],
        [toCheck <= LINES_OF_A_CHECK, 24 - toCheck],
        [defines.some((name) => byCheck.has(name)), 20],
        [isElsewhere && defines.some((name) => byRoute.has(name)), 20],
        [isAtRoute && (!isInBody || edit.gained.size === 0 || drops(ofCheck)), 18 - toHandler],
        [!isInBody && count(own) > 1, 10],
      ]);
      // Any code of a route has its words, so they only choose among edits that show a sign.
      const hints = total([
        [drops(ofCheck), 8],
        [edit.earlierFile === had?.file, 10],
      ]);
      return signs === 0 ? 0 : signs + hints + 5 * count(own) + count(around);
    };
  }
}
