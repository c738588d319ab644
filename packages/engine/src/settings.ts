import type { Overrides } from '@bug-hunter/adaptive-policy';
import { invalidOption } from '@bug-hunter/contracts/internal';
import type { ScanOptions } from './options.js';
import type { FixSettings } from './stages/authorize-fixes.js';
import type { PolicySettings } from './stages/choose-policy.js';
import type { RunSettings } from './stages/open-run.js';
import type { InputFiles } from './stages/read-inputs.js';
import type { CheckSettings } from './stages/run-verification.js';
import { VERSION } from './version.js';

/** A scan's options, with their defaults, sorted by the stage that reads them. */
export interface Settings {
  inputs: InputFiles;
  policy: PolicySettings;
  run: RunSettings;
  checks: CheckSettings;
  fixes: FixSettings;
  /** Whether the protocol's other artifacts are saved beside the report. */
  savesAll: boolean;
}

/** Refuses options that contradict each other, before anything is read. */
export function settingsOf(options: ScanOptions): Settings {
  rejectConflicts(options);
  const { triagePath, benchmarkReport, verificationPlan, adaptivePlanPath } = options;
  const { adaptiveProfile: profile, securityReview: security } = options;
  const { confidenceThreshold, canarySize, worker, reviewer, resume = false } = options;
  const { verificationRequired: required, verificationReport: copy } = options;
  const asksForPlan = profile !== undefined || benchmarkReport !== undefined || security === true;
  const ofProtocol = [
    ...[options.outDir, worker, triagePath, benchmarkReport, profile, security, adaptivePlanPath],
    ...[verificationPlan, required, confidenceThreshold, canarySize],
  ];
  return {
    inputs: {
      triage: triagePath,
      benchmark: benchmarkReport,
      adaptivePlan: asksForPlan ? undefined : adaptivePlanPath,
      verificationPlan,
    },
    policy: {
      profile,
      security,
      saveAs: adaptivePlanPath,
      overrides: overridesOf(options),
      affordableChunkTokens: reviewer?.affordableChunkTokens,
      isResumed: resume !== false,
    },
    run: {
      stateDir: options.stateDir,
      resume,
      toolVersion: options.toolVersion ?? VERSION,
      command: worker?.command,
    },
    checks: {
      required: required ?? false,
      copy,
      sandbox: options.sandbox ?? false,
      maxOutputBytes: options.verificationMaxOutputBytes ?? 1024 * 1024,
    },
    fixes: { canarySize, admitsTraced: confidenceThreshold === undefined },
    savesAll: ofProtocol.some((value) => value !== undefined && value !== false),
  };
}

function overridesOf(options: ScanOptions): Overrides {
  const { chunkSize, maxSourceTokens, confidenceThreshold, verificationTotalBudgetMs } = options;
  const { retrieval } = options.worker ?? options.reviewer ?? {};
  const cache = options.cache || undefined;
  return {
    ...{ chunkSize, maxSourceTokens, confidenceThreshold, verificationTotalBudgetMs },
    retrievalMaxTokens: retrieval?.maxTokens,
    retrievalMaxFiles: retrieval?.maxFiles,
    cacheMaxEntries: cache?.maxEntries,
    cacheMaxBytes: cache?.maxBytes,
    cacheMaxAgeDays: cache?.maxAgeDays,
  };
}

function rejectConflicts(options: ScanOptions): void {
  const { base, staged, verificationPlan, sandbox, worker, reviewer } = options;
  if (base !== undefined && staged) {
    throw invalidOption('--base and --staged cannot be used together.', 'Choose one.');
  }
  if (staged && verificationPlan !== undefined) {
    const message = 'Checks run on the working tree, so they say nothing of staged files.';
    throw invalidOption(message, 'Use --base HEAD in place of --staged.');
  }
  if (sandbox && verificationPlan === undefined) {
    throw invalidOption('--sandbox needs --verification-plan.', 'Add it, or leave out --sandbox.');
  }
  if (worker && reviewer) {
    throw invalidOption('A scan cannot have both a model and a worker.', 'Run one scan for each.');
  }
}
