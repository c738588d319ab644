import type { Analysis, ModelRow } from '@bug-hunter/analyzer';
import type { RowCheck } from '@bug-hunter/analyzer/internal';
import { memoized, type Claim, type Ruling } from '@bug-hunter/contracts/internal';
import type { Config } from '../config.js';
import { keepFindings } from './keep-findings.js';
import { LEARNED_FILE, entriesOf, nameOf, rowsOf, taughtBy } from './learned-file.js';
import type { Entry, TaughtConfig } from './learned-file.js';
import { demotion, reassures, suspectsOf, type Matches } from './suspects.js';

export interface TaughtAnalysis extends Analysis {
  /** Only with a learned file that has entries. */
  learned?: {
    /** For the claims that stand only because a learned entry cannot end one. */
    demotions: Ruling[];
    /** As it is without the file. */
    plain: Analysis;
    /** Where the learned rows apply. It costs a resolution, so ask only when a claim has ended. */
    matches(): Promise<Matches>;
    notices: string[];
  };
}

interface Analyzer {
  analyse(config: Config): Promise<Analysis>;
  check(models: readonly ModelRow[]): Promise<RowCheck[]>;
}

export function matchesByName(checks: readonly RowCheck[]): Matches {
  return new Map(checks.map(({ row, matches }) => [JSON.stringify(row), matches]));
}

/**
 * Any row can end a finding: a `flow` outranks a function's body, and an `alias` may name a
 * sanitizer. So the code is analysed without the learned entries too, and nothing found then is lost.
 */
export async function analyseTaught(
  { learned, ...config }: TaughtConfig,
  analyzer: Analyzer,
): Promise<TaughtAnalysis> {
  const plain = await analyzer.analyse(config);
  const entries = entriesOf(learned);
  if (entries.length === 0) return plain;

  // What a learned source or sink shows is kept from a learned sanitizer in the same way.
  const adding = entries.filter((one) => one.list === 'models' && !reassures(one));
  const isMixed = adding.length > 0 && entries.some(reassures);
  const wider = isMixed
    ? keepFindings(plain, await analyzer.analyse(taughtBy(config, adding))).analysis
    : plain;
  const taught = taughtBy(config, entries);
  const whole = await analyzer.analyse(taught);
  const { analysis, ended } = keepFindings(wider, whole);

  const matches = memoized(() =>
    analyzer.check(rowsOf(entries).length > 0 ? taught.models : []).then(matchesByName),
  );
  const demotions = await demote(ended, entries, matches, plain);
  const notices = staleNotices(whole, entries, config.models.length);
  return {
    ...analysis,
    rowMistakes: whole.rowMistakes.filter(({ row }) => row < config.models.length),
    learned: { demotions, plain, matches, notices },
  };
}

export async function demote(
  ended: readonly Claim[],
  entries: readonly Entry[],
  findMatches: () => Promise<Matches>,
  { entryPoints }: Pick<Analysis, 'entryPoints'>,
): Promise<Ruling[]> {
  if (ended.length === 0) return [];
  const matches = await findMatches();
  return ended.flatMap((one) => demotion(one, suspectsOf(one, entries, matches, entryPoints)));
}

/** The code moves on after the file is written. */
function staleNotices(
  { rowMistakes, matchedPatterns }: Analysis,
  entries: readonly Entry[],
  ownRows: number,
): string[] {
  const mistyped = rowMistakes
    .filter(({ row }) => row >= ownRows)
    .toSorted((a, b) => a.row - b.row)
    .map(
      ({ row, message }) =>
        `models[${row - ownRows}] of ${LEARNED_FILE} does not fit the code. ${message}`,
    );
  const idle = entries.filter((one) => 'pattern' in one && !matchedPatterns.includes(one.pattern));
  if (idle.length === 0) return mistyped;
  return [...mistyped, `No entry point matches ${idle.map(nameOf).join(', ')} in ${LEARNED_FILE}.`];
}
