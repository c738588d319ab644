import { RULES } from '@bug-hunter/analyzer';
import { addedSuppressions, compareFindings, findSuppressions } from '@bug-hunter/changes';
import { suppress, type PlacedSuppression } from '@bug-hunter/changes';
import { categorySchema, compareText, knownFindingSchema } from '@bug-hunter/contracts/internal';
import type {
  Comparison,
  FileCoverage,
  Finding,
  Report,
  SuppressedFinding,
} from '@bug-hunter/contracts';
import { matchesAny } from '@bug-hunter/sources/internal';
import { describe } from '../coverage.js';
import { fatesIn } from './earlier-places.js';
import type { Repository } from './open-repository.js';
import { sidesOf, type Reference } from './prepare-comparison.js';
import type { Sources } from './read-sources.js';
import type { BaseScan } from './scan-base.js';
import { refusalNotice, selfExcused } from './self-excused.js';
import { hasUnlistedSources, mayAddSource, placeOf, unlistedNotice } from './unlisted-sources.js';

const MOST_PROBLEMS = 10;

function isKnownName(name: string): boolean {
  const isRule = RULES.some(({ id }) => id === name);
  return isRule || /^CWE-\d+$/.test(name) || categorySchema.safeParse(name).success;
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
  repository: Repository,
  sources: Sources,
  reference: Reference | undefined,
  strict: boolean,
): Report {
  const { notices, config } = repository;
  const problems: string[] = [];
  const comments = suppressionsIn(sources, problems);
  const more = problems.splice(MOST_PROBLEMS).length;
  notices.push(...problems, ...(more > 0 ? [`${more} more such comments have no effect.`] : []));
  const commented = suppress(whole.findings, comments);
  const reportOf = (findings: Finding[], suppressed: SuppressedFinding[]): Report => ({
    ...whole,
    findings,
    ...(suppressed.length > 0 && { suppressed }),
  });
  if (reference === undefined) return reportOf(commented.open, commented.suppressed);

  const { against, base, entryPoints } = reference;
  const earlier = reference.earlierFor(whole.findings);
  // Suppressed and dismissed findings take part, so that their earlier selves are not "resolved".
  const changes = compareFindings(earlier, whole.findings, {
    ...sidesOf(base, sources),
    fateOf: fatesIn(repository, sources, whole.gaps, base?.renames, whole.files),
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
  const isNew = (finding: Finding): boolean => {
    if (hadComment(finding) || reopened.has(finding) || inDoubt.includes(finding)) return true;
    // No reviewer read the base, so all that can be told is whether the change has a part in it.
    if (base && finding.ruleId === undefined && !citesChange(finding, base)) return false;
    return added.has(finding);
  };
  const findings = open.map((finding): Finding => {
    if (finding.status === 'dismissed') return finding;
    return { ...finding, baselineState: isNew(finding) ? 'new' : 'unchanged' };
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
    const escaped = newlySkipped.filter(({ reason }) => reason === 'excluded');
    const paths = repository.snapshot.entries.map(({ path }) => path);
    // The base's globs apply, so a renamed folder would otherwise leave the scan unseen.
    if (config.include.some((glob) => !matchesAny(glob, paths))) {
      const cure = ' Give their new place with --include.';
      reasons.push(...describe(escaped, 'moved out of "include"').map((text) => text + cure));
    } else if (!config.allowNewSuppressions) {
      const cure = ' Move it in a change of its own, or pass --allow-new-suppressions.';
      const edited = escaped.filter(({ path }) => isEdited(path, base, sources));
      reasons.push(...describe(edited, 'edited and moved out of scope').map((text) => text + cure));
    }
    const lost = base.sources.leftOut.filter(({ outcome }) => outcome === 'failed');
    const cure = ' Fetch it in full: old findings may pass for new.';
    reasons.push(...describe(lost, 'of the base commit failed').map((text) => text + cure));
    if (strict) reasons.push(...describe(newlySkipped, 'newly skipped, which --strict forbids'));
  }
  const complete = whole.complete && reasons.length === 0;
  const hypotheses = base ? markedHypotheses(whole, reference, base) : whole.hypotheses;
  const report = reportOf(findings, suppressed);
  return { ...report, hypotheses, comparison, complete, incompleteReasons: reasons };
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

function isEdited(path: string, base: BaseScan, head: Sources): boolean {
  const [before = path] = [...base.renames].find(([, to]) => to === path) ?? [];
  const [was, is] = [base.sources.all.get(before), head.all.get(path)].map((file) =>
    file?.result.text.replaceAll('\r\n', '\n'),
  );
  return was !== is;
}

function citesChange(
  { file, crossReferences }: Pick<Finding, 'file' | 'crossReferences'>,
  { changed }: BaseScan,
): boolean {
  const cited = [file, ...crossReferences.map((place) => place.replace(/:[\d-]+$/, ''))];
  return cited.some((path) => changed.has(path));
}

/** A file that is added where the base's own config or a flag excludes it was never to be scanned. */
function skippedByChange(
  files: readonly FileCoverage[],
  { sources, renames }: BaseScan,
): FileCoverage[] {
  const earlierPath = new Map([...renames].map(([from, to]) => [to, from]));
  const skipped = sources.leftOut.filter(({ outcome }) => outcome === 'skipped');
  const wasSkipped = new Set(skipped.map(({ path }) => path));
  return files
    .toSorted((a, b) => compareText(a.path, b.path))
    .filter(({ path, outcome, reason }) => {
      const before = earlierPath.get(path) ?? path;
      if (outcome !== 'skipped' || wasSkipped.has(before)) return false;
      return reason !== 'excluded' || sources.inScope.has(before);
    });
}
