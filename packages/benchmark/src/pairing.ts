import { fit, type MatchRule } from './fit.js';
import type { Finding } from './runs.js';
import type { Label } from './suite.js';

export interface Pair {
  label: Label;
  finding: Finding;
  findingIndex: number;
  score: number;
}

/** Every allowed pair: best first, then in the order of the findings, then of the labels. */
export function candidatePairs(findings: Finding[], labels: Label[], rule: MatchRule): Pair[] {
  return findings
    .flatMap((finding, findingIndex) =>
      labels.flatMap((label) => {
        const score = fit(finding, label, rule);
        return score === undefined ? [] : [{ label, finding, findingIndex, score }];
      }),
    )
    .sort((a, b) => b.score - a.score);
}

/**
 * One finding for one label. The origin's matcher stops at the greedy choice. Ours then moves a
 * finding when that frees one for another label, so the count does not depend on their order.
 */
export function choosePairs(candidates: Pair[], rule: MatchRule): Pair[] {
  const byFinding = new Map<number, Pair>();
  const taken = new Set<Label>();
  for (const pair of candidates) {
    if (taken.has(pair.label) || byFinding.has(pair.findingIndex)) continue;
    taken.add(pair.label);
    byFinding.set(pair.findingIndex, pair);
  }
  const place = (label: Label, tried: Set<number>): boolean =>
    candidates.some((pair) => {
      if (pair.label !== label || tried.has(pair.findingIndex)) return false;
      tried.add(pair.findingIndex);
      const holder = byFinding.get(pair.findingIndex);
      if (holder && !place(holder.label, tried)) return false;
      byFinding.set(pair.findingIndex, pair);
      return true;
    });
  if (rule.matcher === 'location') {
    for (const label of new Set(candidates.map((pair) => pair.label))) {
      if (!taken.has(label)) place(label, new Set());
    }
  }
  return [...byFinding.values()].sort((a, b) => a.findingIndex - b.findingIndex);
}
