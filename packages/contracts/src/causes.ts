import { byUrgency } from './finding-order.js';
import type { Finding } from './finding.js';
import { groupBy } from './group.js';

/**
 * One finding for each cause, with the rest as its `otherPlaces`. A new place stays apart from
 * accepted ones, and so does one that a review has ruled on differently.
 */
export function foldCauses(findings: readonly Finding[]): Finding[] {
  const groups = groupBy(findings.toSorted(byUrgency), (finding) => {
    const { cause, status, baselineState } = finding;
    return cause === undefined ? finding : JSON.stringify([cause, status, baselineState]);
  });
  return [...groups.values()].flatMap(([first, ...otherPlaces]) =>
    first && otherPlaces.length > 0 ? { ...first, otherPlaces } : (first ?? []),
  );
}

/** One finding for each sink, which is what a baseline accepts and a patch repairs. */
export function everyPlace(findings: readonly Finding[]): Finding[] {
  return findings.flatMap((finding) => {
    const { otherPlaces, ...first } = finding;
    return otherPlaces ? [first, ...otherPlaces] : finding;
  });
}
