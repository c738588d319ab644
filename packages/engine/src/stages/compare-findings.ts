import { RULES } from '@bug-hunter/analyzer';
import {
  addedSuppressions,
  compareFindings,
  findSuppressions,
  suppress,
} from '@bug-hunter/changes';
import type { FindingChanges, PlacedSuppression, RememberedFinding } from '@bug-hunter/changes';
import { hasExpired, knownFindingSchema } from '@bug-hunter/contracts/internal';
import type { Comparison, Finding, Report } from '@bug-hunter/contracts/internal';
import type { SuppressedFinding } from '@bug-hunter/contracts/internal';
import { describe, firstPlaces } from '../coverage.js';
import { baselineNotices, expiredIn } from './baseline-notices.js';
import { fatesIn } from './earlier-places.js';
import { doubtsAboutChange, skippedByChange } from './escaped-files.js';
import type { Repository } from './open-repository.js';
import type { Reference } from './prepare-comparison.js';
import type { Sources } from './read-sources.js';
import type { BaseScan } from './scan-base.js';
import { refusalNotice, selfExcused } from './self-excused.js';
import { hasUnlistedSources, mayAddSource, placeOf, unlistedNotice } from './unlisted-sources.js';
import { isReviewersName, unusedSuppressions } from './unused-suppressions.js';

const MOST_PROBLEMS = 10;

export interface Compared {
  report: Report;
  /** Which earlier finding or baseline entry is which finding. */
  changes?: FindingChanges<RememberedFinding, Finding>;
}

function isKnownName(name: string): boolean {
  return RULES.some(({ id }) => id === name) || isReviewersName(name);
}

function suppressionsIn({ inScope }: Sources, problems: string[] = []): PlacedSuppression[] {
  return [...inScope.values()].flatMap(({ path, language, result: { text } }) => {
    const found = findSuppressions({ path, language, text });
    for (const problem of found.problems) problems.push(problem);
    for (const { line, rules } of found.suppressions) {
      const unknown = rules.find((name) => !isKnownName(name))?.slice(0, 80);
      if (unknown)
        problems.push(`The comment at ${path}:${line} names ${unknown}, which is no rule.`);
    }
    return found.suppressions;
  });
}

/** Sets suppressed findings apart, and says of each other one whether it is new. */
export function withComparison(
  whole: Report,
  repository: Pick<Repository, 'snapshot' | 'config' | 'notices'>,
  sources: Sources,
  reference: Reference | undefined,
  strict: boolean,
): Compared {
  const { notices, config } = repository;
  const base = reference?.base;
  const fateOf = fatesIn(repository, sources, whole.gaps, base?.renames, whole.files);
  const problems: string[] = [];
  const comments = suppressionsIn(sources, problems);
  const more = problems.splice(MOST_PROBLEMS).length;
  notices.push(...problems, ...(more > 0 ? [`${more} more such comments have no effect.`] : []));
  const commented = suppress(whole.findings, comments);
  const touched = comments.filter(({ file }) => base?.changed.has(file) ?? true);
  const unused = unusedSuppressions(touched, whole, sources, config, fateOf);
  if (unused.length > 0) {
    notices.push(`A suppression comment matches nothing, at ${firstPlaces(unused)}. Remove it.`);
  }
  const reportOf = (findings: Finding[], suppressed: SuppressedFinding[]): Report => ({
    ...whole,
    findings,
    ...(suppressed.length > 0 && { suppressed }),
    ...(unused.length > 0 && { unusedSuppressions: unused.map(({ covers: _, ...one }) => one) }),
  });
  if (reference === undefined) return { report: reportOf(commented.open, commented.suppressed) };

  const { against, entryPoints } = reference;
  const earlier = reference.earlierFor(whole.findings);
  // Suppressed and dismissed findings take part, so that their earlier selves are not "resolved".
  const changes = compareFindings<RememberedFinding, Finding>(earlier, whole.findings, {
    ...base,
    fateOf,
  });
  const earlierComments = base ? suppressionsIn(base.sources) : [];
  const silenced = suppress(base?.findings ?? [], earlierComments).suppressed;
  const wasSilenced = new Set(silenced.map(({ finding }) => finding.fingerprint));
  const surelyNew = whole.findings.filter((one) => reference.surelyNew?.has(placeOf(one)));
  const added = new Set([...changes.added, ...surelyNew]);
  const hadComment = (finding: Finding): boolean =>
    wasSilenced.has(changes.earlierOf.get(finding)?.fingerprint ?? '');
  const refused =
    base && !config.allowNewSuppressions
      ? selfExcused(commented.suppressed, {
          ...{ base, head: sources, earlierComments, comments },
          wasAccepted: (finding) => hadComment(finding) && !added.has(finding),
        })
      : [];
  notices.push(...refusalNotice(refused));
  const reopened = new Set(refused.map(({ finding }) => finding));
  const suppressed = commented.suppressed.filter(({ finding }) => !reopened.has(finding));
  const quiet = new Set(suppressed.map(({ finding }) => finding));
  const open = whole.findings.filter((finding) => !quiet.has(finding));
  const isUnlisted = hasUnlistedSources(reference.analysis);
  const inDoubt = open.filter((finding) => {
    if (!base || added.has(finding) || finding.status === 'dismissed') return false;
    const lacksList =
      isUnlisted(finding) || (finding.sources && !changes.earlierOf.get(finding)?.sources);
    return lacksList && mayAddSource(finding, base, sources);
  });
  notices.push(...unlistedNotice(inDoubt));
  const isNew = (finding: Finding, expired: boolean): boolean => {
    if (hadComment(finding) || reopened.has(finding) || inDoubt.includes(finding)) return true;
    // No reviewer read the base, so all that can be told is whether the change has a part in it.
    if (base && finding.ruleId === undefined && !citesChange(finding, base)) return false;
    return expired || added.has(finding);
  };
  const findings = open.map((finding): Finding => {
    if (finding.status === 'dismissed') return finding;
    const { reason, expires } = changes.earlierOf.get(finding) ?? {};
    const expired = hasExpired({ expires }, whole.run.generatedAt);
    const baselineState = isNew(finding, expired) ? 'new' : 'unchanged';
    const hasTerms = (reason ?? expires) !== undefined && !(expired && baselineState !== 'new');
    return {
      ...finding,
      baselineState,
      ...(hasTerms && { acceptance: { reason, expires, expired } }),
    };
  });
  const count = (state: Finding['baselineState']): number =>
    findings.filter(({ baselineState }) => baselineState === state).length;
  const listed = (some: typeof earlier): Comparison['resolved'] =>
    some
      .filter(({ fingerprint }) => !wasSilenced.has(fingerprint))
      .map((finding) => knownFindingSchema.parse(finding));
  const resolved = listed(changes.resolved);
  const newlySkipped = base
    ? skippedByChange([...whole.files, ...(sources.escaped ?? [])], base)
    : [];
  const comparison: Comparison = {
    against,
    counts: { new: count('new'), unchanged: count('unchanged'), resolved: resolved.length },
    resolved,
    notRescanned: listed(changes.notRescanned),
    newlySkipped,
    newSuppressions: base ? addedSuppressions(earlierComments, comments, base.renames) : [],
    ...(entryPoints.length > 0 && { entryPoints }),
  };

  const reasons = [...whole.incompleteReasons];
  if (base) {
    const unread = whole.files.filter(
      (f) => f.outcome === 'not-analysed' && base.changed.has(f.path),
    );
    notices.push(...describe(unread, 'of the change could not be analysed'));
    reasons.push(...doubtsAboutChange(newlySkipped, base, repository, strict));
  }
  notices.push(...baselineNotices(base ? [] : changes.resolved, expiredIn(findings)));
  const complete = whole.complete && reasons.length === 0;
  const hypotheses = base ? markedHypotheses(whole, reference, base) : whole.hypotheses;
  const outcome = { hypotheses, comparison, complete, incompleteReasons: reasons };
  return { report: { ...reportOf(findings, suppressed), ...outcome }, changes };
}

/** A reviewer's is new when it cites a changed file, as its finding is. */
function markedHypotheses(
  { hypotheses }: Report,
  { analysis, oldHypotheses }: Reference,
  base: BaseScan,
): Report['hypotheses'] {
  const ofAnalyzer = new Set(analysis.hypotheses.map(({ id }) => id));
  return hypotheses.map((one) => {
    const isNew = ofAnalyzer.has(one.id) ? !oldHypotheses.has(one.id) : citesChange(one, base);
    return { ...one, baselineState: isNew ? 'new' : 'unchanged' };
  });
}

function citesChange(
  { file, crossReferences }: Pick<Finding, 'file' | 'crossReferences'>,
  { changed }: BaseScan,
): boolean {
  const cited = [file, ...crossReferences.map((place) => place.replace(/:[\d-]+$/, ''))];
  return cited.some((path) => changed.has(path));
}
