import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { adaptivePlanSchema, benchmarkHistorySchema } from '@bug-hunter/adaptive-policy';
import type { AdaptivePlan, BenchmarkHistory } from '@bug-hunter/adaptive-policy';
import { readJsonFile, triageArtifactSchema, type TriageArtifact } from '@bug-hunter/contracts';
import { readVerificationPlan, type VerificationPlan } from '@bug-hunter/verifier';
import type { Repository } from './open-repository.js';

/** The files that options name. */
export interface Inputs {
  triage: TriageArtifact | undefined;
  benchmark: BenchmarkHistory | undefined;
  adaptivePlan: AdaptivePlan | undefined;
  verificationPlan: VerificationPlan | undefined;
}

/** Their names. An adaptive plan that does not exist is yet to be saved. */
export type InputFiles = Record<keyof Inputs, string | undefined>;

/** Runs before any source is read, so that a mistake is reported at once. */
export function readInputs(
  { host: { cwd }, snapshot: { root }, artifacts }: Repository,
  { triage, benchmark, adaptivePlan, verificationPlan }: InputFiles,
): Inputs {
  const read = <T>(name: string | undefined, reader: (file: string) => T): T | undefined => {
    if (name === undefined) return undefined;
    const value = reader(resolve(cwd, name));
    // A pipe, as from a shell's <(…), has no real path.
    if (statSync(resolve(cwd, name)).isFile())
      artifacts.keep(realpathSync.native(resolve(cwd, name)));
    return value;
  };
  const follows = adaptivePlan !== undefined && existsSync(resolve(cwd, adaptivePlan));
  return {
    triage: read(triage, (file) => readJsonFile(file, triageArtifactSchema)),
    benchmark: read(benchmark, (file) => readJsonFile(file, benchmarkHistorySchema)),
    adaptivePlan: read(follows ? adaptivePlan : undefined, (file) =>
      readJsonFile(file, adaptivePlanSchema),
    ),
    verificationPlan: read(verificationPlan, (file) => readVerificationPlan(file, root)),
  };
}
