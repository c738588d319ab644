import { posix } from 'node:path';
import { SEVERITIES, compareText, groupBy, type Severity } from '@bug-hunter/contracts/internal';
import type { Classification } from './classify.js';
import type { FixPlan, FixPlanEntry } from './fix-plan.js';

interface Cluster extends Omit<Classification, 'reason'> {
  clusterId: string;
  bugIds: string[];
  files: string[];
  maxSeverity: Severity;
  summary: string;
  recommendedAction: string;
  reasons: string[];
}

export interface FixStrategy {
  version: '3.1.0';
  generatedAt: string;
  confidenceThreshold: number;
  summary: {
    confirmed: number;
    safeAutofix: number;
    manualReview: number;
    largerRefactor: number;
    architecturalRemediation: number;
    canaryCandidates: number;
    rolloutCandidates: number;
  };
  clusters: Cluster[];
}

/** In the order of the stages. */
const ACTIONS: Readonly<Record<Classification['executionStage'], string>> = {
  canary: 'Fix these first, then verify.',
  rollout: 'Fix these once the canary has passed.',
  'manual-review': 'Have a person decide on the fix.',
  'report-only': 'Plan this as a change of design.',
};

/** The plan as work packages: one for each strategy, stage and folder. */
export function fixStrategy(plan: FixPlan): FixStrategy {
  const entries = [...plan.canary, ...plan.rollout, ...plan.manualReview];
  const count = (wanted: Classification['strategy']): number =>
    entries.filter(({ strategy }) => strategy === wanted).length;
  const groups = groupBy(entries, ({ strategy, executionStage, file }) =>
    [strategy, executionStage, posix.dirname(file)].join('|'),
  );
  const stages = Object.keys(ACTIONS);
  const clusters = [...groups.values()]
    .flatMap(describe)
    .sort(
      (a, b) =>
        stages.indexOf(a.executionStage) - stages.indexOf(b.executionStage) ||
        SEVERITIES.indexOf(b.maxSeverity) - SEVERITIES.indexOf(a.maxSeverity),
    )
    .map((cluster, index) => ({ clusterId: `cluster-${index + 1}`, ...cluster }));
  return {
    version: '3.1.0',
    generatedAt: plan.generatedAt,
    confidenceThreshold: plan.confidenceThreshold,
    summary: {
      confirmed: entries.length,
      safeAutofix: count('safe-autofix'),
      manualReview: count('manual-review'),
      largerRefactor: count('larger-refactor'),
      architecturalRemediation: count('architectural-remediation'),
      canaryCandidates: plan.canary.length,
      rolloutCandidates: plan.rollout.length,
    },
    clusters,
  };
}

/** A plan's entries come most severe first. */
function describe(group: FixPlanEntry[]): Omit<Cluster, 'clusterId'>[] {
  const distinct = (field: 'bugId' | 'file' | 'reason'): string[] =>
    [...new Set(group.map((entry) => entry[field]))].sort(compareText);
  const size = group.length === 1 ? '1 finding' : `${group.length} findings`;
  return group.slice(0, 1).map(({ strategy, executionStage, autofixEligible, severity, file }) => ({
    strategy,
    executionStage,
    autofixEligible,
    bugIds: distinct('bugId'),
    files: distinct('file'),
    maxSeverity: severity,
    summary: `${size} in ${posix.dirname(file)}/`,
    recommendedAction: ACTIONS[executionStage],
    reasons: distinct('reason'),
  }));
}
