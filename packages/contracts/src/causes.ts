import { byReach, bySeverity, byUrgency } from './finding-order.js';
import type { Finding } from './finding.js';
import { groupBy } from './group.js';

/** A cause starts with the id of the rule that found it, or ends with that of a model's claim. Other findings may share it. */
const isGuest = ({ cause = '', ruleId, bugId }: Finding): number =>
  Number(ruleId === undefined ? !cause.endsWith(bugId) : !cause.startsWith(`${ruleId}:`));

/** The missing check belongs before the first sink that the least guarded input comes to. */
function byArrival(a: Finding, b: Finding): number {
  const steps = ({ trace = [] }: Finding): number => trace.length;
  return (
    isGuest(a) - isGuest(b) ||
    byReach(a, b) ||
    steps(a) - steps(b) ||
    a.location.startLine - b.location.startLine
  );
}

/**
 * One finding for each cause, as severe as its worst place, with the rest as its `otherPlaces`. A new
 * place stays apart from accepted ones, and so does one with other terms or another ruling.
 */
export function foldCauses(findings: readonly Finding[]): Finding[] {
  const groups = groupBy(findings, (finding) => {
    const { cause, status, baselineState, acceptance } = finding;
    return cause === undefined
      ? finding
      : JSON.stringify([cause, status, baselineState, acceptance]);
  });
  return [...groups.values()]
    .flatMap((group): Finding[] => {
      const [first, ...otherPlaces] = group.toSorted(byArrival);
      const { severity } = group.reduce((a, b) => (bySeverity(b, a) < 0 ? b : a));
      return first && otherPlaces.length > 0 ? [{ ...first, severity, otherPlaces }] : group;
    })
    .sort(byUrgency);
}

/** One finding for each sink, which is what a baseline accepts and a patch repairs. */
export function everyPlace(findings: readonly Finding[]): Finding[] {
  return findings.flatMap((finding) => {
    const { otherPlaces, ...first } = finding;
    return otherPlaces ? [first, ...otherPlaces] : finding;
  });
}
