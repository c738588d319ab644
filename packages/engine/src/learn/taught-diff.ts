import { compareFindings, type CompareOptions } from '@bug-hunter/changes';
import type { ChangedEntryPoint, Finding } from '@bug-hunter/contracts/internal';
import { compareMaps } from '../stages/compare-maps.js';
import type { Repository } from '../stages/open-repository.js';
import type { Sources } from '../stages/read-sources.js';
import { findingsOf } from '../stages/run-analyzer.js';
import type { BaseScan } from '../stages/scan-base.js';
import { placeOf } from '../stages/unlisted-sources.js';
import { keepFindings } from './keep-findings.js';
import { entriesOf, taughtBy } from './learned-file.js';
import { demote, type TaughtAnalysis } from './taught-analysis.js';

function untaught(analysis: TaughtAnalysis): TaughtAnalysis {
  const { entryPoints, gaps } = analysis.learned?.plain ?? analysis;
  return { ...analysis, entryPoints, gaps };
}

/**
 * The places of the findings that would be new with no learned file. A wrong row can show a bug in
 * the base's sound code, and the real one that a change puts there would then pass for old.
 */
export function newWhenUntaught(
  base: { sources: Sources; analysis: TaughtAnalysis },
  head: { sources: Sources; analysis: TaughtAnalysis },
  sides: Pick<CompareOptions<unknown>, 'renames' | 'textOf'>,
): Set<string> {
  const [earlier, later] = [base, head].map(
    ({ analysis: { learned }, sources }) => learned && findingsOf(learned.plain, sources),
  );
  if (!earlier || !later) return new Set();
  return new Set(compareFindings(earlier, later, sides).added.map(placeOf));
}

/** As `compareMaps`. A learned entry can hide a weakened route, so the plain maps are compared too. */
export async function compareTaughtMaps(
  repository: Repository,
  base: BaseScan,
  head: { sources: Sources; analysis: TaughtAnalysis; added: readonly Finding[] },
): Promise<{ analysis: TaughtAnalysis; listed: ChangedEntryPoint[] }> {
  const { learned } = head.analysis;
  if (learned === undefined) return compareMaps(repository, base, head);
  const entries = entriesOf(repository.config.learned);
  const plain = compareMaps(
    repository,
    { ...base, analysis: untaught(base.analysis) },
    { ...head, analysis: untaught(head.analysis) },
  );
  // Nor does a learned `public` pattern end what a learned guard shows.
  const wider = keepFindings(plain.analysis, compareMaps(repository, base, head).analysis).analysis;
  const config = taughtBy(repository.config, entries);
  const taught = compareMaps({ ...repository, config }, base, head);
  const { analysis, ended } = keepFindings(wider, taught.analysis);
  const more = await demote(ended, entries, learned.matches, learned.plain);
  const demotions = [...learned.demotions, ...more];
  return { analysis: { ...analysis, learned: { ...learned, demotions } }, listed: taught.listed };
}
