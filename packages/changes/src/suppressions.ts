import { groupBy, maskSecrets, LineMap } from '@bug-hunter/contracts/internal';
import type { Finding, SuppressedFinding, Suppression } from '@bug-hunter/contracts/internal';
import { embeddedCode, type EmbeddedCode } from '@bug-hunter/sources/internal';
import { lex } from './comments.js';
import { pairUp } from './pairing.js';
import { Statements } from './statements.js';

const MARK = 'bug-hunter-ignore';
const LONGEST_REASON = 500;
/** The mark starts a line of the comment, so that prose about it is not taken for it. */
const DIRECTIVE = new RegExp(String.raw`^[ \t*/#!;%-]*${MARK}(.*)`, 'gm');
const NAME = /^\w+(?:-\w+)*$/;
const DIALECTS: readonly (readonly [RegExp, string])[] = [
  [/\.tsx$/i, 'tsx'],
  [/\.(?:pug|jade)$/i, 'pug'],
];

/** A suppression, and the lines on which it silences findings. */
export interface PlacedSuppression extends Suppression {
  /** `columns` narrows the first and the last line, where one line of the file holds many of code. */
  covers: { first: number; last: number; columns?: [first: number, last: number] };
}

export interface FoundSuppressions {
  suppressions: PlacedSuppression[];
  /** One sentence for each comment that has no effect because of how it is written. */
  problems: string[];
}

function parse(rest: string): Pick<Suppression, 'rules' | 'reason'> | string {
  const separator = /:|--|\s[-–—]\s/.exec(rest);
  const names = rest.slice(0, separator?.index);
  const rules = names.split(',').map((name) => name.trim());
  const reason = separator ? rest.slice(separator.index + separator[0].length).trim() : '';
  if (!/^\s/.test(names) || !rules.every((name) => NAME.test(name))) return 'names no rule';
  if (!/[\p{L}\p{N}]/u.test(reason)) return 'gives no reason';
  return { rules, reason: maskSecrets(reason).slice(0, LONGEST_REASON) };
}

interface Directive {
  /** Where in the file its line of the comment starts. */
  offset: number;
  rest: string;
  covers: PlacedSuppression['covers'];
}

function directivesIn(text: string, language: string): Directive[] {
  const { comments, code } = lex(text, language);
  const lines = new LineMap(text);
  const statements = new Statements(code, language);
  return comments.flatMap(({ offset: start, body }) =>
    [...body.matchAll(DIRECTIVE)].map(({ index, 1: rest = '' }) => {
      const offset = start + index;
      return { offset, rest, covers: statements.around(lines.position(offset).line) };
    }),
  );
}

/** The comments of a page's scripts or a notebook's cells, placed in the file. */
function embeddedDirectives({ code, language, blocks }: EmbeddedCode, lines: LineMap): Directive[] {
  return blocks.flatMap(({ start, end }) => {
    const text = code.text.slice(start, end);
    if (!text.includes(MARK)) return [];
    const starts = [0, ...[...text.matchAll(/\r\n?|\n/g)].map((one) => one.index + one[0].length)];
    const startOf = (line: number): number => start + (starts[line - 1] ?? text.length);
    return directivesIn(text, language).map(({ offset, rest, covers }): Directive => {
      const first = lines.position(code.startOf(startOf(covers.first)));
      const last = lines.position(code.endOf(startOf(covers.last + 1)) - 1);
      return {
        offset: code.startOf(start + offset),
        rest,
        covers: { first: first.line, last: last.line, columns: [first.column, last.column] },
      };
    });
  });
}

function directivesOf(file: Parameters<typeof embeddedCode>[0], lines: LineMap): Directive[] {
  const embedded = embeddedCode(file);
  const dialect = DIALECTS.find(([names]) => names.test(file.path))?.[1] ?? file.language;
  if (embedded === undefined) return directivesIn(file.text, dialect);
  const inner = embeddedDirectives(embedded, lines);
  if (file.language === 'notebook') return inner;
  const { code, blocks } = embedded;
  const starts = blocks.map(({ start }) => code.startOf(start));
  let next = 0;
  // Both lists are in the file's order.
  const isInScript = (offset: number): boolean => {
    while ((starts[next] ?? Infinity) <= offset) next++;
    return next > 0 && offset < code.endOf(blocks[next - 1]?.end ?? 0);
  };
  const outer = directivesIn(file.text, dialect).filter(({ offset }) => !isInScript(offset));
  return [...inner, ...outer].sort((a, b) => a.offset - b.offset);
}

/** Reads the comments of the form `bug-hunter-ignore RULE[, RULE]: REASON`. */
export function findSuppressions(file: {
  path: string;
  language: string;
  text: string;
}): FoundSuppressions {
  const found: FoundSuppressions = { suppressions: [], problems: [] };
  if (!file.text.includes(MARK)) return found;
  const lines = new LineMap(file.text);
  for (const { offset, rest, covers } of directivesOf(file, lines)) {
    const { line } = lines.position(offset);
    const parsed = parse(rest);
    if (typeof parsed === 'string') {
      found.problems.push(
        `The comment at ${file.path}:${line} ${parsed}, so it has no effect. Write "${MARK} RULE: REASON".`,
      );
    } else found.suppressions.push({ file: file.path, line, ...parsed, covers });
  }
  return found;
}

function isCovered(
  { startLine: line, startColumn: column }: Finding['location'],
  { first, last, columns: [from, to] = [1, Infinity] }: PlacedSuppression['covers'],
): boolean {
  return (
    (line > first || (line === first && column >= from)) &&
    (line < last || (line === last && column <= to))
  );
}

function plain({ file, line, rules, reason }: Suppression): Suppression {
  return { file, line, rules, reason };
}

/** Sets apart the findings that a comment at their place names by rule, CWE or category. */
export function suppress(
  findings: readonly Finding[],
  suppressions: readonly PlacedSuppression[],
): { open: Finding[]; suppressed: SuppressedFinding[] } {
  const byFile = groupBy(suppressions, ({ file }) => file);
  const open: Finding[] = [];
  const suppressed: SuppressedFinding[] = [];
  for (const finding of findings) {
    const { ruleId, category, cwe, file, location, status } = finding;
    const isNamed = (name: string): boolean => name === (ruleId ?? category) || name === cwe;
    const comment = byFile
      .get(file)
      ?.find(({ rules, covers }) => isCovered(location, covers) && rules.some(isNamed));
    if (comment === undefined || status === 'dismissed') open.push(finding);
    else suppressed.push({ finding, suppression: plain(comment) });
  }
  return { open, suppressed };
}

/** The later comments that are no earlier ones, moved or in a renamed file. */
export function addedSuppressions(
  earlier: readonly Suppression[],
  later: readonly Suppression[],
  renames: ReadonlyMap<string, string> = new Map(),
): Suppression[] {
  const moved = earlier.map((one) => ({ ...one, file: renames.get(one.file) ?? one.file }));
  const words = ({ file, rules, reason }: Suppression): string =>
    JSON.stringify([file, rules, reason]);
  const pairs = pairUp(moved, later, [(one) => `${one.line} ${words(one)}`, words]);
  return later.filter((one) => !pairs.has(one)).map(plain);
}
