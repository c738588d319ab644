import type { RowCheck } from '@bug-hunter/analyzer/internal';
import type { EntryPoint } from '@bug-hunter/contracts';
import { clipCode, matchesPattern, type TaskFailure } from '@bug-hunter/contracts/internal';
import { entriesOf, knownNames, MOST_ENTRIES, nameOf } from './learned-file.js';
import { rowsOf, taughtBy, withEntries, type Entry, type Learned } from './learned-file.js';
import type { Lesson } from './lesson.js';
import { readAnswer, type Refusal } from './read-answer.js';
import { suspectsOf } from './suspects.js';
import { matchesByName, type TaughtAnalysis } from './taught-analysis.js';

const NO_MATCH = 'It matches no code in scope.';

/** The learned file so far, and the analysis with it. */
export interface Progress {
  learned: Learned | undefined;
  analysis: TaughtAnalysis;
  accepted: Entry[];
  refused: Refusal[];
  /** Why the last call of a model gave no answer. */
  failure?: TaskFailure | undefined;
}

/** Why each of some entries is refused. */
type Faults = Map<Entry, string>;

function patternFault(entry: Entry, map: readonly EntryPoint[]): string | undefined {
  if (entry.list === 'models') return undefined;
  const routes = map.filter((route) => matchesPattern(route, entry.pattern));
  if (routes.length === 0) return 'It matches no entry point. A pattern is a whole path.';
  const guarded = routes.find(({ access }) => access === 'user' || access === 'role');
  if (entry.list === 'role' || guarded === undefined) return undefined;
  const title = `${guarded.method ?? guarded.kind} ${guarded.path}`;
  return `It covers ${title}, which refuses some callers. Name only routes that are public.`;
}

function rowFault(check: RowCheck, { namesHiddenFile }: Lesson): string | undefined {
  const { row, mistakes, matches, hint } = check;
  if (mistakes.length === 0 && matches.length > 0) return undefined;
  const why = mistakes.length > 0 ? mistakes.join(' ') : `${NO_MATCH} ${hint ?? ''}`.trim();
  // The suggestions come from all files, and a refusal is shown to the model.
  return namesHiddenFile(`${JSON.stringify(row)} ${why}`) ? NO_MATCH : why;
}

/** The first check that any of the entries fails, or else the analysis with all of them. */
async function tryEntries(
  lesson: Lesson,
  { learned, analysis }: Progress,
  entries: readonly Entry[],
): Promise<Faults | TaughtAnalysis> {
  const next = withEntries(learned, entries);
  const hasRows = rowsOf(entries).length > 0;
  const checks = hasRows ? await lesson.check(taughtBy(lesson.config, entriesOf(next)).models) : [];
  const byName = new Map(checks.map((check) => [JSON.stringify(check.row), check]));
  const faults: Faults = new Map();
  for (const entry of entries) {
    const check = byName.get(nameOf(entry));
    const why = check ? rowFault(check, lesson) : patternFault(entry, analysis.entryPoints);
    if (why !== undefined) faults.set(entry, why);
  }
  if (faults.size > 0) return faults;

  const after = await lesson.analyse(next);
  // The answer's own rows may show a guard.
  for (const entry of entries) {
    const why = patternFault(entry, after.entryPoints);
    if (why !== undefined) faults.set(entry, why);
  }
  if (faults.size > 0) return faults;

  // A scan keeps what it finds with no learned file. This keeps what earlier entries have shown.
  const standing = new Set(after.claims.map(({ bugId }) => bugId));
  for (const lost of analysis.claims.filter(({ bugId }) => !standing.has(bugId))) {
    const why = `It would lose the ${lost.ruleId} finding at ${lost.file}:${lost.lines}.`;
    const suspects = suspectsOf(lost, entries, matchesByName(checks), analysis.entryPoints);
    for (const entry of suspects) faults.set(entry, why);
  }
  return faults.size > 0 ? faults : after;
}

/** Adds the entries of an answer that pass every check. One that is known already is passed over. */
export async function takeAnswer(
  lesson: Lesson,
  earlier: Progress,
  answer: unknown,
): Promise<Progress> {
  const { mask } = lesson.secrets;
  const read = readAnswer(answer, mask);
  const refused = [...read.refused];
  const refuse = (entry: Entry, why: string): void => {
    refused.push({ entry: clipCode(nameOf(entry), 300), why: clipCode(mask(why), 400) });
  };
  const stored = entriesOf(earlier.learned);
  const known = new Set(knownNames(lesson.config, earlier.learned));
  let entries = read.entries.filter((one) => !known.has(nameOf(one)) && known.add(nameOf(one)));
  for (const extra of entries.splice(Math.max(0, MOST_ENTRIES - stored.length))) {
    refuse(extra, `The file is full: it has ${MOST_ENTRIES} entries.`);
  }

  // A row may rest on one that is refused, so the rest are tried again without it.
  while (entries.length > 0) {
    const result = await tryEntries(lesson, earlier, entries);
    if (!(result instanceof Map)) {
      const accepted = [...earlier.accepted, ...entries];
      return {
        learned: withEntries(earlier.learned, entries),
        analysis: result,
        accepted,
        refused,
      };
    }
    for (const [entry, why] of result) refuse(entry, why);
    entries = entries.filter((entry) => !result.has(entry));
  }
  return { ...earlier, refused };
}
