import { resolve } from 'node:path';
import { applyOverrides, chunkLimits, planAdaptive } from '@bug-hunter/adaptive-policy';
import type {
  AdaptivePlan,
  ChunkLimits,
  Overrides,
  ProfileChoice,
} from '@bug-hunter/adaptive-policy';
import type { Triage } from '@bug-hunter/code-index';
import type { Repository } from './open-repository.js';
import type { Inputs } from './read-inputs.js';

/** Every budget of the run. Stages read them here, so that the saved plan is the one that ran. */
export interface Policy extends AdaptivePlan {
  limits: ChunkLimits;
  /** `limits`, or less under a small cap. A resume may change the cap, so it is no setting of the run. */
  packing: ChunkLimits;
}

export interface PolicySettings {
  profile: ProfileChoice | undefined;
  security: boolean | undefined;
  /** Where a plan that is not followed is saved. */
  saveAs: string | undefined;
  overrides: Overrides;
  affordableChunkTokens: number | undefined;
  isResumed: boolean;
}

/** Options win over a named plan, that over the config file, and that over the profile. */
export function choosePolicy(
  { host: { cwd, now }, config: { thresholds }, artifacts, notices }: Repository,
  inputs: Inputs,
  triage: Triage,
  { profile, security, saveAs, overrides, affordableChunkTokens, isResumed }: PolicySettings,
): Policy {
  const { adaptivePlan: named, benchmark } = inputs;
  const base =
    named ?? planAdaptive({ triage: inputs.triage ?? triage, benchmark, profile, security, now });
  const configured = named ? undefined : thresholds;
  const chunkSize = overrides.chunkSize ?? configured?.chunkSize;
  const maxSourceTokens = overrides.maxSourceTokens ?? configured?.maxSourceTokens;
  const isSized = (named ?? chunkSize ?? maxSourceTokens) !== undefined;
  const affordable = isSized ? undefined : affordableChunkTokens;
  const retrievalMaxTokens =
    overrides.retrievalMaxTokens ??
    (affordable && Math.min(affordable / 2, base.retrievalPolicy.maxTokens));
  const plan = applyOverrides(base, {
    ...overrides,
    chunkSize,
    maxSourceTokens,
    retrievalMaxTokens,
  });
  artifacts.write('adaptive-plan.json', plan);
  if (saveAs !== undefined && named === undefined) {
    artifacts.writeTo(resolve(cwd, saveAs), plan);
    notices.push(`A new adaptive plan (${plan.profile}) was saved as ${saveAs}.`);
  }
  const limits = chunkLimits(plan);
  const smaller = affordable !== undefined && affordable < (limits.maxSourceTokens ?? Infinity);
  if (smaller && !isResumed) {
    notices.push(`To fit the cap, chunks were packed to ${affordable} source tokens.`);
  }
  const packing = smaller ? { ...limits, maxSourceTokens: affordable } : limits;
  return { ...plan, limits, packing };
}
