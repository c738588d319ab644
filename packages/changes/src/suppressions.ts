import { groupBy, maskSecrets } from '@bug-hunter/contracts/internal';
import { LineMap } from '@bug-hunter/contracts';
import type { Finding, SuppressedFinding, Suppression } from '@bug-hunter/contracts';
import { lex } from './comments.js';
import { pairUp } from './pairing.js';
import { Statements } from './statements.js';

const MARK = 'bug-hunter-ignore';
const LONGEST_REASON = 500;
/** The mark starts a line of the comment, so that prose about it is not taken for it. */
const DIRECTIVE = new RegExp(String.raw`^[ \t*/#!;%-]*${MARK}(.*)`, 'gm');
const NAME = /^\w+(?:-\w+)*$/;

/** A suppression, and the lines on which it silences findings. */
export interface PlacedSuppression extends Suppression {
  covers: { first: number; last: number };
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

/** Reads the comments of the form `bug-hunter-ignore RULE[, RULE]: REASON`. */
export function findSuppressions(file: {
  path: string;
  language: string;
  text: string;
}): FoundSuppressions {
  const found: FoundSuppressions = { suppressions: [], problems: [] };
  if (!file.text.includes(MARK)) return found;
  const { comments, code } = lex(file.text, file.language);
  const lines = new LineMap(file.text);
  const statements = new Statements(code);
  for (const { offset, body } of comments) {
    for (const { index, 1: rest = '' } of body.matchAll(DIRECTIVE)) {
      const { line } = lines.position(offset + index);
      const parsed = parse(rest);
      if (typeof parsed === 'string') {
        found.problems.push(
          `The comment at ${file.path}:${line} ${parsed}, so it has no effect. Write "${MARK} RULE: REASON".`,
        );
      } else {
        const covers = statements.around(line);
        found.suppressions.push({ file: file.path, line, ...parsed, covers });
      }
    }
  }
  return found;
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
      ?.find(
        ({ rules, covers: { first, last } }) =>
          first <= location.startLine && location.startLine <= last && rules.some(isNamed),
      );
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
