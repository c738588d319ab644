import { triageArtifactSchema, validateInput } from '@bug-hunter/contracts';
import { z } from 'zod';
import { brief, chooseProfile, riskScore } from './choose.js';
import {
  benchmarkHistorySchema,
  summarizeBenchmark,
  summarizeTriage,
  type BenchmarkHistory,
} from './inputs.js';
import { applyOverrides, type Overrides } from './overrides.js';
import {
  CACHE_AGE_DAYS,
  CACHE_BYTES,
  PRESETS,
  PROFILE_CHOICES,
  REVIEW_PRESETS,
  type Budget,
  type ProfileChoice,
} from './profiles.js';
import { adaptivePlanSchema, type AdaptivePlan, type Inputs } from './schema.js';

const LEAST_TOKENS: number = 24_000;
const LEAST_PRECISION: number = 0.9;

export interface AdaptiveOptions {
  triage: z.input<typeof triageArtifactSchema>;
  /** A benchmark report. */
  benchmark?: BenchmarkHistory;
  /** Default: balanced. With neither this nor a benchmark, its budgets are not adjusted. */
  profile?: ProfileChoice;
  security?: boolean;
  overrides?: Overrides;
  /** Milliseconds since 1970, for `generatedAt`. */
  now?: () => number;
}

const optionsSchema = z.object({
  triage: triageArtifactSchema,
  benchmark: benchmarkHistorySchema.optional(),
  profile: z.enum(PROFILE_CHOICES).optional(),
  security: z.boolean().default(false),
});

export function planAdaptive(options: AdaptiveOptions): AdaptivePlan {
  const given = validateInput(options, optionsSchema, { name: 'The input of the adaptive plan' });
  const inputs: Inputs = {
    triage: summarizeTriage(given.triage),
    benchmark: summarizeBenchmark(given.benchmark),
    securityReview: given.security,
  };
  const score = riskScore(inputs);
  const asked = given.profile ?? 'balanced';
  const why = given.profile ? 'as asked' : 'by default';
  const { profile, reasons } =
    asked === 'auto'
      ? chooseProfile(inputs, score)
      : { profile: asked, reasons: [`The profile is ${asked}, ${why}.`] };

  const { verificationMs, cacheEntries, ...budget } = PRESETS[profile];
  if (given.profile || given.benchmark) reasons.push(...adjust(budget, inputs));
  const { skepticPasses } = REVIEW_PRESETS[profile].reviewerPolicy;
  const imprecise = (inputs.benchmark.precision ?? 1) < LEAST_PRECISION;
  const highStakes = inputs.triage.critical > 0 || given.security;
  const plan = adaptivePlanSchema.parse({
    schemaVersion: 1,
    artifact: 'adaptive-plan',
    generatedAt: new Date((options.now ?? Date.now)()).toISOString(),
    profile,
    riskScore: score,
    inputs,
    budgetPolicy: budget,
    reviewerPolicy: { skepticPasses: skepticPasses + (imprecise ? 1 : 0) },
    verificationPolicy: {
      requiredKinds: highStakes ? ['typecheck', 'test'] : ['test'],
      maximumTotalDurationMs: verificationMs,
    },
    cachePolicy: {
      maximumAgeDays: CACHE_AGE_DAYS,
      maximumEntries: cacheEntries,
      maximumBytes: CACHE_BYTES,
    },
    reasons,
  });
  return applyOverrides(plan, options.overrides ?? {});
}

/** Changes `budget` to fit past results and file sizes, and gives the reasons. Order matters. */
function adjust(budget: Budget, { benchmark, triage }: Inputs): string[] {
  const reasons: string[] = [];
  if ((benchmark.precision ?? 1) < LEAST_PRECISION) {
    budget.confidenceThreshold = Math.min(92, budget.confidenceThreshold + 5);
    reasons.push(
      `Precision ${brief(benchmark.precision)} is below 0.9: a higher threshold and one more Skeptic.`,
    );
  }
  if ((benchmark.recall ?? 1) < 0.85) {
    budget.confidenceThreshold = Math.max(65, budget.confidenceThreshold - 3);
    budget.deltaHops = Math.min(4, budget.deltaHops + 1);
    budget.expansionCap = Math.min(120, Math.ceil(budget.expansionCap * 1.5));
    reasons.push(
      `Recall ${brief(benchmark.recall)} is below 0.85: a lower threshold and a wider expansion.`,
    );
  }
  if ((benchmark.medianTokensPerTruePositive ?? 0) > 50_000) {
    budget.maxSourceTokens = Math.max(LEAST_TOKENS, Math.floor(budget.maxSourceTokens * 0.8));
    reasons.push('A true positive costs over 50,000 tokens: smaller chunks.');
  }
  const twoFiles = Math.floor(2 * (triage.averageTokens ?? 0));
  if (twoFiles > LEAST_TOKENS && twoFiles < budget.maxSourceTokens) {
    budget.maxSourceTokens = twoFiles;
    reasons.push('Files average over 12,000 tokens: chunks of about two files.');
  }
  return reasons;
}
