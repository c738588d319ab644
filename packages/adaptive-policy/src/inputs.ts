import { RISK_TIERS, type RiskTier, type TriageArtifact } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import { share, type Inputs } from './schema.js';

/** The part of a benchmark report that a plan reads. */
export const benchmarkHistorySchema = z.object({
  schemaVersion: z.literal(1).optional(),
  aggregate: z.object(
    {
      precision: share.nullish(),
      recall: share.nullish(),
      severityWeightedRecall: share.nullish(),
      medianTokensPerTruePositive: z.number().min(0).nullish(),
      expectedCalibrationError: share.nullish(),
      repeatStability: z.object({ meanJaccard: share.nullish() }).nullish(),
    },
    'expected the metrics of a scored benchmark',
  ),
});
export type BenchmarkHistory = z.infer<typeof benchmarkHistorySchema>;

export function summarizeBenchmark(history: BenchmarkHistory | undefined): Inputs['benchmark'] {
  const metrics = history?.aggregate;
  return {
    available: metrics !== undefined,
    precision: metrics?.precision ?? null,
    recall: metrics?.recall ?? null,
    severityWeightedRecall: metrics?.severityWeightedRecall ?? null,
    medianTokensPerTruePositive: metrics?.medianTokensPerTruePositive ?? null,
    repeatStability: metrics?.repeatStability?.meanJaccard ?? null,
    calibrationError: metrics?.expectedCalibrationError ?? null,
  };
}

export function summarizeTriage(triage: TriageArtifact): Inputs['triage'] {
  const [critical = 0, high = 0, medium = 0, low = 0, contextOnly = 0] = RISK_TIERS.map((tier) =>
    filesInTier(triage, tier),
  );
  const scannableFiles = triage.scannableFiles ?? triage.totalFiles;
  const rated = Math.max(1, critical + high + medium + low + contextOnly || scannableFiles);
  return {
    totalFiles: triage.totalFiles,
    scannableFiles,
    critical,
    high,
    medium,
    low,
    contextOnly,
    domains: triage.domains.length,
    averageTokens: triage.avgTokensPerFile ?? triage.avgTokens ?? null,
    criticalRatio: critical / rated,
    elevatedRatio: (critical + high) / rated,
  };
}

/** Other tools leave the risk map out for large repositories, which must not look harmless. */
function filesInTier({ riskMap, files, domains }: TriageArtifact, tier: RiskTier): number {
  if (riskMap) return riskMap[tier]?.length ?? 0;
  if (files) return files.filter((file) => file.tier === tier).length;
  return domains.reduce((sum, domain) => {
    if (domain.riskBreakdown) return sum + (domain.riskBreakdown[tier] ?? 0);
    return sum + (domain.tier.toLowerCase() === tier ? domain.fileCount : 0);
  }, 0);
}
