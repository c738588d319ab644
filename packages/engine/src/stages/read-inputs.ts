import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { adaptivePlanSchema, benchmarkHistorySchema } from '@bug-hunter/adaptive-policy';
import type { AdaptivePlan, BenchmarkHistory } from '@bug-hunter/adaptive-policy';
import { BugHunterError, readJsonFile, triageArtifactSchema } from '@bug-hunter/contracts';
import type { TriageArtifact } from '@bug-hunter/contracts';
import { assertSandbox, readVerificationPlan, type VerificationPlan } from '@bug-hunter/verifier';
import { z } from 'zod';
import type { ScanOptions } from '../options.js';
import type { Repository } from './open-repository.js';

/** The files that options name. */
export interface Inputs {
  triage: TriageArtifact | undefined;
  benchmark: BenchmarkHistory | undefined;
  adaptivePlan: AdaptivePlan | undefined;
  /** As written. Undefined outside delta mode. */
  changedFiles: string[] | undefined;
  verificationPlan: VerificationPlan | undefined;
}

export const changedFilesSchema = z.array(z.string().min(1));

/** Whether an option asks for a new adaptive plan. */
function asksForPlan(options: ScanOptions): boolean {
  const { adaptiveProfile, benchmarkReport, securityReview } = options;
  return adaptiveProfile !== undefined || benchmarkReport !== undefined || securityReview === true;
}

/** Runs before any source is read, so that a mistake is reported at once. */
export async function readInputs(
  { snapshot: { root }, artifacts }: Repository,
  options: ScanOptions,
): Promise<Inputs> {
  const { cwd, env = {}, adaptivePlanPath, changedFilesJson, deltaMode } = options;
  rejectIdleOptions(options);
  const read = <T>(name: string | undefined, reader: (file: string) => T): T | undefined => {
    if (name === undefined) return undefined;
    const value = reader(resolve(cwd, name));
    // A pipe, as from a shell's <(…), has no real path.
    if (statSync(resolve(cwd, name)).isFile())
      artifacts.keep(realpathSync.native(resolve(cwd, name)));
    return value;
  };
  const follows =
    adaptivePlanPath !== undefined &&
    !asksForPlan(options) &&
    existsSync(resolve(cwd, adaptivePlanPath));
  const inputs: Inputs = {
    triage: read(options.triagePath, (file) => readJsonFile(file, triageArtifactSchema)),
    benchmark: read(options.benchmarkReport, (file) => readJsonFile(file, benchmarkHistorySchema)),
    adaptivePlan: read(follows ? adaptivePlanPath : undefined, (file) =>
      readJsonFile(file, adaptivePlanSchema),
    ),
    changedFiles: read(deltaMode === false ? undefined : changedFilesJson, (file) =>
      readJsonFile(file, changedFilesSchema, { hint: 'Give a JSON array of paths.' }),
    ),
    verificationPlan: read(options.verificationPlan, (file) => readVerificationPlan(file, root)),
  };
  if (options.sandbox) await assertSandbox({ root, env });
  return inputs;
}

function rejectIdleOptions(options: ScanOptions): void {
  const refuse = (flag: string, needed: string): never => {
    throw new BugHunterError('invalid-option', `${flag} needs ${needed}.`, {
      hint: `Add ${needed}, or leave out ${flag}.`,
    });
  };
  if (options.deltaMode && options.changedFilesJson === undefined) {
    refuse('--delta-mode', '--changed-files-json');
  }
  if (options.verificationPlan !== undefined) return;
  if (options.sandbox) refuse('--sandbox', '--verification-plan');
}
