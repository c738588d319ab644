import type { Finding } from './runs.js';
import type { Label, Matching } from './suite.js';
import { cwesIn, normalPath, rangeOf, rankOf, wordsOf, type LineRange } from './vocabulary.js';

export type MatchRule = Matching & { matchThreshold: number };

export function rankError(finding: Finding, label: Label): number | null {
  const [expected, actual] = [rankOf(label.severity), rankOf(finding.severity)];
  if (expected === undefined) return null;
  return actual === undefined ? 3 : Math.abs(expected - actual);
}

function keywordShare(finding: Finding, label: Label, rule: MatchRule): number {
  if (label.keywordGroups.length === 0) return 1;
  const { claim, evidence, runtimeTrigger, category, crossReferences = [] } = finding;
  const loose = [claim, evidence, runtimeTrigger, category, ...crossReferences].join(' ');
  const words = wordsOf([claim, evidence, runtimeTrigger].join(' '));
  // A keyword must start a word: "bypasses" has "bypass", but "trace" has no "race".
  const has = (keyword: string): boolean =>
    rule.matcher === 'origin'
      ? loose.toLowerCase().includes(keyword.toLowerCase())
      : words.includes(wordsOf(keyword).trimEnd());
  return label.keywordGroups.filter((group) => group.some(has)).length / label.keywordGroups.length;
}

/** The share of lines in common, or undefined when the rule says that they are too far apart. */
function lineShare(
  found: LineRange | undefined,
  wanted: LineRange | undefined,
  rule: MatchRule,
): number | undefined {
  if (!found || !wanted) return rule.matcher === 'origin' ? Number(!wanted) : undefined;
  const last = rule.anchor === 'start' ? found.start : found.end;
  const gap = Math.max(wanted.start - last, found.start - wanted.end);
  if (rule.matcher === 'location' && gap > rule.lineTolerance) return undefined;
  const shared = Math.min(found.end, wanted.end) - Math.max(found.start, wanted.start) + 1;
  const span = Math.max(found.end, wanted.end) - Math.min(found.start, wanted.start) + 1;
  return Math.max(0, shared) / span;
}

/** How well a finding fits a label, from 0 to 1; undefined when the rule forbids the pair. */
export function fit(finding: Finding, label: Label, rule: MatchRule): number | undefined {
  const path = normalPath(finding.file);
  const shares = [label, ...label.otherLocations].flatMap(({ file, lines }) => {
    const wanted = normalPath(file);
    const same = path === wanted || (rule.matcher === 'origin' && path.endsWith(`/${wanted}`));
    return (same ? lineShare(rangeOf(finding.lines), rangeOf(lines), rule) : undefined) ?? [];
  });
  if (shares.length === 0) return undefined;
  if (rule.requireCwe) {
    const claimed = cwesIn([finding.cwe, ...(finding.cwes ?? [])]);
    if (!cwesIn(label.cwes).some((cwe) => claimed.includes(cwe))) return undefined;
  }
  const keywords = keywordShare(finding, label, rule);
  if (keywords < label.minimumKeywordGroupRatio) return undefined;
  const category = Number(finding.category?.toLowerCase() === label.category.toLowerCase());
  const severity = 1 - (rankError(finding, label) ?? 0) / 3;
  const value =
    0.4 + 0.15 * category + 0.3 * keywords + 0.1 * Math.max(...shares) + 0.05 * severity;
  return rule.matcher === 'origin' && value < rule.matchThreshold ? undefined : value;
}
