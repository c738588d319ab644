import { z } from 'zod';
import { check } from './document.js';
import { badField } from './error.js';
import type { Measure } from './statistics.js';

/** Null turns a check off. */
const share = z.number().min(0).max(1).nullable();
const amount = z.number().min(0).nullable();

export const thresholdsSchema = z.strictObject({
  minPrecision: share.default(0.9),
  minRecall: share.default(0.8),
  minF1: share.default(0.85),
  minSeverityWeightedRecall: share.default(0.85),
  minCoverage: share.default(1),
  minRepeatStability: share.default(0.85),
  maxFalsePositivesPerKloc: amount.default(0.25),
  maxMedianTokensPerTruePositive: amount.default(50_000),
  maxP95DurationMs: amount.default(300_000),
  maxExpectedCalibrationError: share.default(0.2),
  maxMeanSeverityRankError: amount.default(0.5),
  maxMedianCostPerTruePositiveUsd: amount.optional(),
  maxTokensPerTruePositive: amount.optional(),
  minClearedRate: share.optional(),
  maxExcludedCases: amount.optional(),
});
export type Thresholds = z.output<typeof thresholdsSchema>;

const metricsSchema = z.object({
  precision: share,
  recall: share,
  f1: share,
  severityWeightedRecall: share,
  coverage: share,
  repeatStability: z.object({ meanJaccard: share }),
  falsePositivesPerKloc: amount,
  medianTokensPerTruePositive: amount,
  p95DurationMs: amount,
  expectedCalibrationError: amount,
  meanSeverityRankError: amount,
  medianCostPerTruePositiveUsd: amount,
  tokensPerTruePositive: amount.default(null),
  clearedRate: share.default(null),
});

const reportSchema = z.object({
  schemaVersion: z.literal(1),
  artifact: z.literal('benchmark-report'),
  validation: z.object({ ok: z.literal(true, 'the report was made from invalid input') }),
  thresholds: thresholdsSchema.prefault({}),
  exclusions: z.array(z.unknown()).default([]),
  aggregate: metricsSchema,
  byProfile: z.record(z.string(), metricsSchema).default({}),
});

interface Check {
  name: string;
  /** Present when the report has several profiles. */
  profile?: string;
  direction: 'min' | 'max';
  actual: Measure;
  threshold: number;
  passed: boolean;
}

export interface Gate {
  ok: boolean;
  checks: Check[];
  failed: string[];
}

/** Keeps the rounding of a sum from failing an inclusive threshold. */
const ROUNDING: number = 1e-12;

function actualsOf(
  metrics: z.output<typeof metricsSchema>,
  excluded: number,
): Record<keyof Thresholds, Measure> {
  return {
    minPrecision: metrics.precision,
    minRecall: metrics.recall,
    minF1: metrics.f1,
    minSeverityWeightedRecall: metrics.severityWeightedRecall,
    minCoverage: metrics.coverage,
    minRepeatStability: metrics.repeatStability.meanJaccard,
    maxFalsePositivesPerKloc: metrics.falsePositivesPerKloc,
    maxMedianTokensPerTruePositive: metrics.medianTokensPerTruePositive,
    maxP95DurationMs: metrics.p95DurationMs,
    maxExpectedCalibrationError: metrics.expectedCalibrationError,
    maxMeanSeverityRankError: metrics.meanSeverityRankError,
    maxMedianCostPerTruePositiveUsd: metrics.medianCostPerTruePositiveUsd,
    maxTokensPerTruePositive: metrics.tokensPerTruePositive,
    minClearedRate: metrics.clearedRate,
    maxExcludedCases: excluded,
  };
}

/** Holds a report's metrics against its thresholds, each profile alone. A stored verdict is ignored. */
export function gate(report: unknown, file: string = 'report'): Gate {
  const { thresholds, exclusions, aggregate, byProfile } = check(reportSchema, report, file);
  // Leaving out the hard cases must not be a way through the gate.
  const limits: Record<string, Measure | undefined> = {
    ...(exclusions.length > 0 && { maxExcludedCases: 0 }),
    ...thresholds,
  };
  const profiles = Object.entries(byProfile);
  const subjects = profiles.length > 1 ? profiles : [[undefined, aggregate] as const];
  const checks = subjects.flatMap(([profile, metrics]) =>
    Object.entries(actualsOf(metrics, exclusions.length)).flatMap(([name, actual]): Check[] => {
      const threshold = limits[name];
      if (threshold == null) return [];
      const direction = name.startsWith('min') ? 'min' : 'max';
      const sign = direction === 'min' ? 1 : -1;
      const passed = actual !== null && sign * (actual - threshold) >= -ROUNDING;
      return [{ name, ...(profile && { profile }), direction, actual, threshold, passed }];
    }),
  );
  if (checks.length === 0) badField(file, 'thresholds', 'every check is off', 'Set at least one.');
  const failed = [...new Set(checks.filter(({ passed }) => !passed).map(({ name }) => name))];
  return { ok: failed.length === 0, checks, failed };
}
