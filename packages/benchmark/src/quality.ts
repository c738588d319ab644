import { groupBy, mean, ratio, sum, type Measure } from './statistics.js';
import { rankOf, type Severity } from './vocabulary.js';

export interface Counts {
  truePositives: number;
  falsePositives: number;
  falseNegatives: number;
}

export interface Detection {
  precision: Measure;
  recall: Measure;
  f1: Measure;
}

/** Where unlabelled findings are not `judged`, nobody knows the precision. */
export function detectionOf(counts: Counts, judged: boolean): Detection {
  const { truePositives: tp, falsePositives: fp, falseNegatives: fn } = counts;
  return {
    precision: judged ? ratio(tp, tp + fp) : null,
    recall: ratio(tp, tp + fn),
    f1: judged && tp + fn > 0 ? ratio(2 * tp, 2 * tp + fp + fn) : null,
  };
}

export interface SeverityMetrics {
  severityWeightedRecall: Measure;
  severityExactAccuracy: Measure;
  meanSeverityRankError: Measure;
}

export function severityMetricsOf(
  labels: readonly { severity: Severity | null; found: boolean; severityRankError: Measure }[],
): SeverityMetrics {
  const weight = (some: typeof labels): number =>
    sum(some.map(({ severity }) => (severity ? 2 ** (rankOf(severity) ?? 0) : 0)));
  const errors = labels.map((label) => label.severityRankError);
  return {
    severityWeightedRecall: ratio(weight(labels.filter(({ found }) => found)), weight(labels)),
    severityExactAccuracy: mean(errors.map((gap) => (gap === null ? null : Number(gap === 0)))),
    meanSeverityRankError: mean(errors),
  };
}

export interface CalibrationSample {
  /** 0 to 100. */
  confidence: number;
  correct: boolean;
}

export interface Calibration {
  brierScore: Measure;
  expectedCalibrationError: Measure;
  bins: { min: number; max: number; count: number; averageConfidence: number; accuracy: number }[];
}

export function calibrationOf(samples: readonly CalibrationSample[]): Calibration {
  const bins = [...groupBy(samples, (item) => `${Math.min(9, Math.floor(item.confidence / 10))}`)]
    .map(([bin, members]) => ({
      min: Number(bin) / 10,
      max: (Number(bin) + 1) / 10,
      count: members.length,
      averageConfidence: sum(members.map((item) => item.confidence / 100)) / members.length,
      accuracy: members.filter((item) => item.correct).length / members.length,
    }))
    .sort((a, b) => a.min - b.min);
  const gaps = bins.map((bin) => bin.count * Math.abs(bin.accuracy - bin.averageConfidence));
  return {
    brierScore: mean(samples.map((item) => (item.confidence / 100 - Number(item.correct)) ** 2)),
    expectedCalibrationError: ratio(sum(gaps), samples.length),
    bins,
  };
}

export interface CurvePoint {
  /** The least confidence that is kept, from 0 to 100. */
  confidence: number;
  precision: number;
  recall: number;
}

/** A point for each confidence, from the highest. Findings that tie enter together. */
export function precisionRecallOf(
  samples: readonly CalibrationSample[],
  bugs: number,
): CurvePoint[] {
  if (bugs === 0) return [];
  const sorted = samples.toSorted((a, b) => b.confidence - a.confidence);
  let found = 0;
  return sorted.flatMap(({ confidence, correct }, at) => {
    found += Number(correct);
    if (sorted[at + 1]?.confidence === confidence) return [];
    return [{ confidence, precision: found / (at + 1), recall: found / bugs }];
  });
}
