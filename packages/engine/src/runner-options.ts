import type { ProfileChoice } from '@bug-hunter/adaptive-policy';

/** How a scan is ordered, budgeted and verified. File names are relative to `cwd`. */
export interface RunnerOptions {
  /** A triage file whose order replaces ours. Files that it lacks follow in our order. */
  triagePath?: string;
  /** A benchmark report, whose metrics adjust the adaptive plan. */
  benchmarkReport?: string;
  adaptiveProfile?: ProfileChoice;
  securityReview?: boolean;
  /** A plan to follow. A new plan is saved there when it is absent, or another option asks for one. */
  adaptivePlanPath?: string;

  /** Below it a finding is never fixed automatically. */
  confidenceThreshold?: number;

  /** The only way to make a scan run the repository's code. */
  verificationPlan?: string;
  /** Where a copy of the verification report goes. */
  verificationReport?: string;
  /** A plan must exist, and hold the kinds of check that the profile requires. */
  verificationRequired?: boolean;
  verificationTotalBudgetMs?: number;
  verificationMaxOutputBytes?: number;
  /** Run the checks under bubblewrap, with no network. */
  sandbox?: boolean;

  /** How many fixes go first. */
  canarySize?: number;
}
