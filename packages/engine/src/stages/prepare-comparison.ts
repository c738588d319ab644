import type { Analysis } from '@bug-hunter/analyzer';
import { WEAKENED_ACCESS } from '@bug-hunter/analyzer/internal';
import { BASELINE_FILE, compareFindings, readBaseline, remember } from '@bug-hunter/changes';
import type { RememberedFinding } from '@bug-hunter/changes';
import type { ChangedEntryPoint, Comparison, Finding } from '@bug-hunter/contracts/internal';
import { compareTaughtMaps, newWhenUntaught } from '../learn/taught-diff.js';
import { oldHypotheses } from './compare-hypotheses.js';
import { fatesIn } from './earlier-places.js';
import { migrateLatin1 } from './latin1-baseline.js';
import { restateBaseline } from './older-baseline.js';
import { inBase } from './open-base.js';
import type { Repository } from './open-repository.js';
import type { Sources } from './read-sources.js';
import { findingsOf, runAnalyzer } from './run-analyzer.js';
import { scanBase, type BaseScan } from './scan-base.js';
import { placeOf } from './unlisted-sources.js';

/** What this scan's findings are compared with. */
export interface Reference {
  against: Comparison['against'];
  /** The earlier findings, ready to be compared with these. */
  earlierFor(findings: readonly Finding[]): RememberedFinding[];
  /** Only in a diff scan. */
  base?: BaseScan;
  /** The head's analysis, in which a finding with a new source shows that source. */
  analysis: Analysis;
  /** In a diff scan, those that are new or whose access has changed. */
  entryPoints: ChangedEntryPoint[];
  /** In a diff scan, the ids of the analyzer's hypotheses that the base has too. */
  oldHypotheses: ReadonlySet<string>;
  /** In a diff scan, the files that are worth a reviewer's tokens. */
  touched?: ReadonlySet<string>;
  /** In a diff scan, the places of findings that are new whatever the learned file says. */
  surelyNew?: ReadonlySet<string> | undefined;
}

/**
 * Runs before any source is read, so that a broken file is reported at once. A diff scan needs the
 * baseline only for reviewers' findings: an outdated entry must not hide a bug that comes back.
 */
export function loadBaseline(
  { snapshot, base }: Repository,
  isReviewed: boolean,
): RememberedFinding[] | undefined {
  if (base === undefined) return readBaseline(snapshot);
  if (!isReviewed) return undefined;
  const known = readBaseline(base.snapshot, inBase(BASELINE_FILE, base));
  return known?.filter(({ ruleId }) => ruleId === undefined);
}

/** Analyses both sides before the chunks are planned, since the difference decides the plan. */
export async function prepareComparison(
  repository: Repository,
  baseline: RememberedFinding[] | undefined,
  sources: Sources,
  outline: boolean,
): Promise<Reference | undefined> {
  const { base: opened } = repository;
  if (opened === undefined && baseline === undefined) return undefined;
  const thorough = { everySource: true, outline, accepted: opened ? [] : baseline };
  const head = await runAnalyzer(repository, sources, thorough);
  const base = sources.base && (await scanBase(repository, sources.base, sources));
  const found = findingsOf(head, sources);
  const entries = migrateLatin1(baseline ?? [], found, repository.snapshot, sources);
  const accepted = await restateBaseline(entries, found, repository, sources);
  const earlierFor = (findings: readonly Finding[]): RememberedFinding[] => [
    ...(base?.findings.map(remember) ?? []),
    ...migrateLatin1(accepted, findings, repository.snapshot, sources),
  ];

  const sides = { ...base, fateOf: fatesIn(repository, sources, head.gaps, base?.renames) };
  const { added, newSources } = compareFindings(earlierFor(found), found, sides);
  const old = base ? oldHypotheses(base, { analysis: head, sources }, sides) : new Set<string>();
  const fresh = head.hypotheses.filter(({ id }) => !old.has(id));
  const shown = showingNewSources(head, newSources);
  const { analysis = shown, listed = [] } = base
    ? await compareTaughtMaps(repository, base, { sources, analysis: shown, added })
    : {};
  const weakened = analysis.claims.filter(({ ruleId }) => ruleId === WEAKENED_ACCESS.id);
  return {
    against: opened?.against ?? { kind: 'baseline', file: BASELINE_FILE },
    earlierFor,
    base,
    analysis,
    entryPoints: listed,
    oldHypotheses: old,
    surelyNew: base && newWhenUntaught(base, { analysis: head, sources }, sides),
    touched: base && touchedFiles(base.changed, [...added, ...weakened, ...fresh], analysis),
  };
}

/** Done before the commit, so that the flow which is shown is the one that is checked and reviewed. */
function showingNewSources(
  analysis: Analysis,
  newSources: ReadonlyMap<Finding, NonNullable<Finding['sources']>>,
): Analysis {
  const positions = new Map(
    [...newSources].map(([finding, added]) => [
      placeOf(finding),
      finding.sources?.findIndex((source) => added.includes(source)) ?? 0,
    ]),
  );
  const claims = analysis.claims.map(
    (claim) => analysis.bySource.get(claim.bugId)?.[positions.get(placeOf(claim)) ?? 0] ?? claim,
  );
  return { ...analysis, claims };
}

function touchedFiles(
  changed: ReadonlySet<string>,
  added: readonly Pick<Finding, 'file'>[],
  { hypotheses }: Analysis,
): Set<string> {
  const crossing = hypotheses.filter(({ trace = [] }) =>
    trace.some(({ location }) => changed.has(location.file)),
  );
  return new Set([...changed, ...[...added, ...crossing].map(({ file }) => file)]);
}
