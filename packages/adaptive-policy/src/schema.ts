import { checkKindSchema } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import { CACHE_BYTES, PRESETS, PROFILES, REFEREE_MODES, REVIEW_PRESETS } from './profiles.js';

export const count = z.int().min(0);
export const positive = z.int().min(1);
export const filesPerChunk = positive.max(30);
export const confidence = z.number().min(0).max(100);
export const share = z.number().min(0).max(1);
export const days = z.number().positive();

const inputsSchema = z.object({
  triage: z.object({
    totalFiles: count,
    scannableFiles: count.optional(),
    critical: count,
    high: count,
    medium: count,
    low: count,
    contextOnly: count,
    domains: count,
    averageTokens: z.number().min(0).nullable(),
    criticalRatio: share,
    elevatedRatio: share,
  }),
  /** What was not measured is null. */
  benchmark: z.object({
    available: z.boolean(),
    precision: share.nullish(),
    recall: share.nullish(),
    severityWeightedRecall: share.nullish(),
    medianTokensPerTruePositive: z.number().min(0).nullish(),
    repeatStability: share.nullish(),
    calibrationError: share.nullish(),
  }),
  securityReview: z.boolean(),
});
export type Inputs = z.infer<typeof inputsSchema>;

/** `adaptive-plan.json`. Policies that other tools add are dropped, since nothing acts on them. */
export const adaptivePlanSchema = z
  .object({
    schemaVersion: z.literal(1),
    artifact: z.literal('adaptive-plan'),
    generatedAt: z.string(),
    profile: z.enum(PROFILES),
    riskScore: z.number().min(0).max(100),
    inputs: inputsSchema,
    budgetPolicy: z.object({
      /** Null when a fixed chunk size has turned the token limit off. */
      maxSourceTokens: positive.nullable(),
      maxFilesPerChunk: filesPerChunk,
      deltaHops: count,
      expansionCap: count,
      confidenceThreshold: confidence,
    }),
    retrievalPolicy: z
      .object({ maxTokens: positive, maxFiles: positive, dependencyHops: count })
      .optional(),
    reviewerPolicy: z
      .object({
        skepticPasses: positive.max(3),
        refereeMode: z.enum(REFEREE_MODES),
        /** In one chunk. Only the mode `all-small-critical-plus-disputed-large` reads it. */
        independentlyVerifyAllWhenFindingsAtMost: count,
      })
      .partial()
      .optional(),
    earlyStop: z
      .object({ stableRounds: positive, maximumNoProgressRounds: positive })
      .partial()
      .optional(),
    verificationPolicy: z.object({
      /** They bind only when verification is required. */
      requiredKinds: z.array(checkKindSchema),
      maximumTotalDurationMs: positive,
      /** Whether a High or Critical finding gets the targeted tests that cover its file. */
      targetHighImpactFindings: z.boolean().optional(),
    }),
    cachePolicy: z.object({
      maximumAgeDays: days,
      maximumEntries: positive,
      maximumBytes: positive.default(CACHE_BYTES),
    }),
    reasons: z.array(z.string()).min(1),
  })
  .transform(({ retrievalPolicy, reviewerPolicy, earlyStop, reasons, ...plan }) => ({
    ...plan,
    verificationPolicy: {
      targetHighImpactFindings: plan.profile !== 'fast',
      ...plan.verificationPolicy,
    },
    reviewerPolicy: { ...REVIEW_PRESETS[plan.profile].reviewerPolicy, ...reviewerPolicy },
    earlyStop: { ...REVIEW_PRESETS[plan.profile].earlyStop, ...earlyStop },
    retrievalPolicy: retrievalPolicy ?? {
      maxTokens: plan.budgetPolicy.maxSourceTokens ?? PRESETS[plan.profile].maxSourceTokens,
      maxFiles: plan.budgetPolicy.maxFilesPerChunk,
      dependencyHops: plan.budgetPolicy.deltaHops,
    },
    reasons,
  }));
export type AdaptivePlan = z.output<typeof adaptivePlanSchema>;
