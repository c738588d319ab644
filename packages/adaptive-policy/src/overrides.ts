import { validateInput } from '@bug-hunter/contracts';
import { z } from 'zod';
import { confidence, count, days, filesPerChunk, positive, type AdaptivePlan } from './schema.js';

const overridesSchema = z
  .strictObject({
    /** A fixed number of files per chunk. Without `maxSourceTokens` it turns the token limit off. */
    chunkSize: filesPerChunk,
    maxSourceTokens: positive,
    confidenceThreshold: confidence,
    deltaHops: count,
    expansionCap: count,
    retrievalMaxTokens: positive,
    retrievalMaxFiles: positive,
    verificationTotalBudgetMs: positive,
    cacheMaxEntries: positive,
    cacheMaxBytes: positive,
    cacheMaxAgeDays: days,
  })
  .partial();
/** What the user set explicitly. */
export type Overrides = z.input<typeof overridesSchema>;

/** The options of `packChunks` in `@bug-hunter/chunker`. */
export interface ChunkLimits {
  maxSourceTokens?: number;
  maxFiles?: number;
  chunkSize?: number;
}

/** A copy of the plan in which explicit settings have won, so that it still reproduces the run. */
export function applyOverrides(plan: AdaptivePlan, overrides: Overrides): AdaptivePlan {
  const set = validateInput(overrides, overridesSchema, {
    name: 'An explicit setting',
    code: 'invalid-option',
  });
  const { budgetPolicy: budget, retrievalPolicy: retrieval, cachePolicy: cache } = plan;
  const explicit = Object.entries(set)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `Set explicitly: ${name} is ${value}.`);
  const replaced = (reason: string): boolean =>
    explicit.some((line) => reason.startsWith(line.slice(0, line.indexOf(' is ') + 4)));
  return {
    ...plan,
    budgetPolicy: {
      maxSourceTokens:
        set.maxSourceTokens ?? (set.chunkSize === undefined ? budget.maxSourceTokens : null),
      maxFilesPerChunk: set.chunkSize ?? budget.maxFilesPerChunk,
      deltaHops: set.deltaHops ?? budget.deltaHops,
      expansionCap: set.expansionCap ?? budget.expansionCap,
      confidenceThreshold: set.confidenceThreshold ?? budget.confidenceThreshold,
    },
    retrievalPolicy: {
      // Whoever limits a chunk's tokens does not expect a larger context beside it.
      maxTokens:
        set.retrievalMaxTokens ?? Math.min(retrieval.maxTokens, set.maxSourceTokens ?? Infinity),
      maxFiles: set.retrievalMaxFiles ?? retrieval.maxFiles,
      dependencyHops: set.deltaHops ?? retrieval.dependencyHops,
    },
    verificationPolicy: {
      ...plan.verificationPolicy,
      maximumTotalDurationMs:
        set.verificationTotalBudgetMs ?? plan.verificationPolicy.maximumTotalDurationMs,
    },
    cachePolicy: {
      maximumAgeDays: set.cacheMaxAgeDays ?? cache.maximumAgeDays,
      maximumEntries: set.cacheMaxEntries ?? cache.maximumEntries,
      maximumBytes: set.cacheMaxBytes ?? cache.maximumBytes,
    },
    reasons: [...plan.reasons.filter((reason) => !replaced(reason)), ...explicit],
  };
}

export function chunkLimits({ budgetPolicy }: AdaptivePlan): ChunkLimits {
  const { maxSourceTokens, maxFilesPerChunk } = budgetPolicy;
  return maxSourceTokens === null
    ? { chunkSize: maxFilesPerChunk }
    : { maxSourceTokens, maxFiles: maxFilesPerChunk };
}
