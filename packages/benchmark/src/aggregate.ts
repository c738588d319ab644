import { calibrationOf, detectionOf, severityMetricsOf } from './quality.js';
import type { Calibration, Counts, Detection, SeverityMetrics } from './quality.js';
import type { LabelResult, RunScore } from './score-run.js';
import { stabilityOf, type Stability } from './stability.js';
import { groupBy, mean, percentile, ratio, sum, total, type Measure } from './statistics.js';
import type { Matching } from './suite.js';

interface Recall {
  expected: number;
  matched: number;
  recall: Measure;
  cleared: Measure;
}

export interface Headline extends Counts, Detection {
  /** Labels that were found and cleared, out of all labels. */
  clearedRate: Measure;
}

export interface Aggregate extends Headline, SeverityMetrics {
  runCount: number;
  caseCount: number;
  incompleteRuns: number;
  unjudged: number;
  cleared: Measure;
  /** Found labels about which the fixed commit's scan cannot tell. They count as not cleared. */
  clearedUnknown: Measure;
  macroPrecision: Measure;
  macroRecall: Measure;
  macroF1: Measure;
  coverage: Measure;
  falsePositivesPerKloc: Measure;
  medianFindings: Measure;
  totalTokens: Measure;
  totalDurationMs: Measure;
  totalCostUsd: Measure;
  /** Of all runs, those that found nothing included. */
  tokensPerTruePositive: Measure;
  costPerTruePositiveUsd: Measure;
  medianTokensPerTruePositive: Measure;
  p95TokensPerTruePositive: Measure;
  medianCostPerTruePositiveUsd: Measure;
  medianDurationMs: Measure;
  p95DurationMs: Measure;
  expectedCalibrationError: Measure;
  brierScore: Measure;
  pooledCalibration: Calibration;
  repeatStability: Stability;
  byCategory: Record<string, Recall>;
  bySeverity: Record<string, Recall>;
}

/** Null when no label that was found has a verdict. */
function clearedIn(labels: readonly LabelResult[], { pairedFix }: Matching): Measure {
  const found = labels.filter((label) => label.found);
  if (!pairedFix || (found.length > 0 && found.every(({ cleared }) => cleared === null)))
    return null;
  return found.filter(({ cleared }) => cleared).length;
}

function recallBy(
  labels: LabelResult[],
  key: 'category' | 'severity',
  rule: Matching,
): Record<string, Recall> {
  const keyed = labels.filter((label) => label[key] !== null);
  const groups = [...groupBy(keyed, (label) => String(label[key]))];
  return Object.fromEntries(
    groups
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, group]) => {
        const [expected, matched] = [group.length, group.filter(({ found }) => found).length];
        const cleared = clearedIn(group, rule);
        return [name, { expected, matched, recall: ratio(matched, expected), cleared }];
      }),
  );
}

export function headlineOf(runs: readonly RunScore[], rule: Matching): Headline {
  const counts = {
    truePositives: sum(runs.map((run) => run.truePositives)),
    falsePositives: sum(runs.map((run) => run.falsePositives)),
    falseNegatives: sum(runs.map((run) => run.falseNegatives)),
  };
  const labels = rule.pairedFix ? runs.flatMap((run) => run.labels) : [];
  const clearedRate = ratio(clearedIn(labels, rule), labels.length);
  return { ...counts, ...detectionOf(counts, rule.unlabelled === 'false'), clearedRate };
}

export function aggregateOf(runs: readonly RunScore[], rule: Matching): Aggregate {
  type Key = { [K in keyof RunScore]: RunScore[K] extends Measure ? K : never }[keyof RunScore];
  const column = (key: Key): Measure[] => runs.map((run) => run[key]);
  const spread = (key: Key, source: Key, share: number): Measure =>
    total(column(source)) === null ? null : percentile(column(key), share);
  const headline = headlineOf(runs, rule);
  const labels = runs.flatMap((run) => run.labels);
  const pooledCalibration = calibrationOf(runs.flatMap((run) => run.calibrationSamples));
  const [totalTokens, totalCostUsd] = [total(column('totalTokens')), total(column('costUsd'))];
  const judgedKloc = rule.unlabelled === 'false' ? total(column('kloc')) : null;
  return {
    runCount: runs.length,
    caseCount: new Set(runs.map(({ caseId }) => caseId)).size,
    incompleteRuns: runs.filter(({ complete }) => !complete).length,
    ...headline,
    unjudged: sum(runs.map((run) => run.unjudged)),
    cleared: clearedIn(labels, rule),
    clearedUnknown: rule.pairedFix ? labels.filter(({ cleared }) => cleared === null).length : null,
    macroPrecision: mean(column('precision')),
    macroRecall: mean(column('recall')),
    macroF1: mean(column('f1')),
    ...severityMetricsOf(labels),
    coverage: ratio(total(column('coverage')), runs.length),
    falsePositivesPerKloc: ratio(headline.falsePositives, judgedKloc),
    medianFindings: percentile(column('findingCount'), 0.5),
    totalTokens,
    totalDurationMs: total(column('durationMs')),
    totalCostUsd,
    tokensPerTruePositive: ratio(totalTokens, headline.truePositives),
    costPerTruePositiveUsd: ratio(totalCostUsd, headline.truePositives),
    medianTokensPerTruePositive: spread('tokensPerTruePositive', 'totalTokens', 0.5),
    p95TokensPerTruePositive: spread('tokensPerTruePositive', 'totalTokens', 0.95),
    medianCostPerTruePositiveUsd: spread('costPerTruePositiveUsd', 'costUsd', 0.5),
    medianDurationMs: spread('durationMs', 'durationMs', 0.5),
    p95DurationMs: spread('durationMs', 'durationMs', 0.95),
    expectedCalibrationError: pooledCalibration.expectedCalibrationError,
    brierScore: pooledCalibration.brierScore,
    pooledCalibration,
    repeatStability: stabilityOf(runs),
    byCategory: recallBy(labels, 'category', rule),
    bySeverity: recallBy(labels, 'severity', rule),
  };
}
