import { resolve } from 'node:path';
import { applyOverrides, chunkLimits, planAdaptive } from '@bug-hunter/adaptive-policy';
import type { AdaptivePlan, ChunkLimits } from '@bug-hunter/adaptive-policy';
import type { Triage } from '@bug-hunter/code-index';
import type { ScanOptions } from '../options.js';
import type { Repository } from './open-repository.js';
import type { Inputs } from './read-inputs.js';

/** Every budget of the run. Stages read them here, so that the saved plan is the one that ran. */
export interface Policy extends AdaptivePlan {
  limits: ChunkLimits;
  /** `limits`, or less under a small cap. A resume may change the cap, so it is no setting of the run. */
  packing: ChunkLimits;
  expand: boolean;
}

/** Options win over a named plan, that over the config file, and that over the profile. */
export function choosePolicy(
  { config: { thresholds }, artifacts, notices }: Repository,
  inputs: Inputs,
  triage: Triage,
  options: ScanOptions,
): Policy {
  const { cwd, adaptivePlanPath, confidenceThreshold, deltaHops, expansionCap } = options;
  const base =
    inputs.adaptivePlan ??
    planAdaptive({
      triage: inputs.triage ?? triage,
      benchmark: inputs.benchmark,
      profile: options.adaptiveProfile,
      security: options.securityReview,
      now: options.now,
    });
  const configured = inputs.adaptivePlan ? undefined : thresholds;
  const enforced = options.enforceTokenBudget ? base.budgetPolicy.maxSourceTokens : undefined;
  const { retrieval } = options.worker ?? options.reviewer ?? {};
  const sizes = [options, configured].flatMap((from) => [from?.chunkSize, from?.maxSourceTokens]);
  const given = inputs.adaptivePlan !== undefined || sizes.some((size) => size !== undefined);
  const affordable = given ? undefined : options.reviewer?.affordableChunkTokens;
  const cache = options.cache || undefined;
  const plan = applyOverrides(base, {
    chunkSize: options.chunkSize ?? configured?.chunkSize,
    maxSourceTokens:
      options.maxSourceTokens ?? configured?.maxSourceTokens ?? enforced ?? undefined,
    confidenceThreshold,
    deltaHops,
    expansionCap,
    verificationTotalBudgetMs: options.verificationTotalBudgetMs,
    retrievalMaxTokens:
      retrieval?.maxTokens ??
      (affordable && Math.min(affordable / 2, base.retrievalPolicy.maxTokens)),
    retrievalMaxFiles: retrieval?.maxFiles,
    cacheMaxEntries: cache?.maxEntries,
    cacheMaxBytes: cache?.maxBytes,
    cacheMaxAgeDays: cache?.maxAgeDays,
  });
  artifacts.write('adaptive-plan.json', plan);
  if (adaptivePlanPath !== undefined && inputs.adaptivePlan === undefined) {
    artifacts.writeTo(resolve(cwd, adaptivePlanPath), plan);
    notices.push(`A new adaptive plan (${plan.profile}) was saved as ${adaptivePlanPath}.`);
  }
  const limits = chunkLimits(plan);
  const smaller = affordable !== undefined && affordable < (limits.maxSourceTokens ?? Infinity);
  if (smaller && !options.resume) {
    notices.push(`To fit the cap, chunks were packed to ${affordable} source tokens.`);
  }
  const packing = smaller ? { ...limits, maxSourceTokens: affordable } : limits;
  return { ...plan, limits, packing, expand: options.expandOnLowConfidence ?? true };
}
