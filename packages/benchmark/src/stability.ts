import type { RunScore } from './score-run.js';
import { groupBy, mean, percentile, type Measure } from './statistics.js';

export interface Stability {
  groupCount: number;
  pairCount: number;
  meanJaccard: Measure;
  minimumJaccard: Measure;
  groups: {
    group: string;
    repeats: number;
    pairCount: number;
    meanJaccard: Measure;
    minJaccard: Measure;
  }[];
}

/** Two runs that both report nothing agree. */
function jaccard(a: Set<string>, b: Set<string>): number {
  const union = new Set([...a, ...b]).size;
  return union === 0 ? 1 : (a.size + b.size - union) / union;
}

export function stabilityOf(runs: readonly RunScore[]): Stability {
  const groups = [...groupBy(runs, (run) => `${run.profile}|${run.caseId}`)].map(
    ([group, repeats]) => {
      const sets = repeats.map(
        (run) =>
          new Set([
            ...run.matchedLabelIds,
            ...run.falsePositiveFingerprints.map((id) => `fp:${id}`),
          ]),
      );
      const values = sets.flatMap((a, index) => sets.slice(index + 1).map((b) => jaccard(a, b)));
      return { group, repeats: repeats.length, values };
    },
  );
  const all = groups.flatMap(({ values }) => values);
  return {
    groupCount: groups.length,
    pairCount: all.length,
    meanJaccard: mean(all),
    minimumJaccard: percentile(all, 0),
    groups: groups.map(({ values, ...group }) => ({
      ...group,
      pairCount: values.length,
      meanJaccard: mean(values),
      minJaccard: percentile(values, 0),
    })),
  };
}
