import { BugHunterError } from '@bug-hunter/contracts';
import { bySeverity, compareText, everyPlace, groupBy } from '@bug-hunter/contracts/internal';
import type { Finding, Report } from '@bug-hunter/contracts';
import { classify } from './classify.js';
import type { Classification } from './classify.js';

export type PlannableReport = Pick<
  Report,
  'findings' | 'complete' | 'incompleteReasons' | 'verification'
>;

export interface FixPlanOptions {
  /** The least confidence that may be fixed automatically. The default is 75. */
  confidenceThreshold?: number | undefined;
  /**
   * Takes a `traced` vulnerability, or another bug that is `shown`, at any confidence, unless a check
   * has lowered it. It is the default when no threshold is given.
   */
  admitsTraced?: boolean | undefined;
  /** How many fixes go first. The default is 3. */
  canarySize?: number | undefined;
  /** The verification report, when checks ran apart from the scan. */
  verification?: { ok: boolean; failures?: readonly string[] | undefined } | undefined;
  /** Milliseconds since the epoch. */
  now?: (() => number) | undefined;
}

export type FixPlanEntry = Finding & Classification & { key: string };

export interface FixPlan {
  schemaVersion: 1;
  generatedAt: string;
  confidenceThreshold: number;
  canarySize: number;
  totals: Record<'findings' | 'eligible' | 'canary' | 'rollout' | 'manualReview', number>;
  canary: FixPlanEntry[];
  rollout: FixPlanEntry[];
  /** Report-only entries too. */
  manualReview: FixPlanEntry[];
}

/**
 * Sorts the confirmed findings into canary, rollout and manual review. It throws
 * `fix-planning-blocked` for an incomplete scan or a failed verification.
 */
export function planFixes(report: PlannableReport, options: FixPlanOptions = {}): FixPlan {
  const { confidenceThreshold = 75, canarySize = 3, verification, now = Date.now } = options;
  const { admitsTraced = options.confidenceThreshold === undefined } = options;
  if (!(confidenceThreshold >= 0 && confidenceThreshold <= 100)) {
    throw badOption(`confidenceThreshold is ${confidenceThreshold}.`, 'Give 0 to 100.');
  }
  if (!Number.isSafeInteger(canarySize) || canarySize < 1) {
    throw badOption(`canarySize is ${canarySize}.`, 'Give a whole number above zero.');
  }
  if (!report.complete) {
    throw blocked('the scan is incomplete', report.incompleteReasons, 'Complete the scan first.');
  }
  if (verification?.ok === false || report.verification?.ok === false) {
    const hint = 'Make the required checks pass, then verify again.';
    throw blocked('verification failed', verification?.failures ?? [], hint);
  }

  const live = everyPlace(report.findings).filter(({ status }) => status !== 'dismissed');
  const byId = groupBy(live, ({ bugId }) => bugId);
  const byPlace = groupBy(live, placeOf);
  const entries = live
    .filter(({ status }) => status === 'confirmed')
    .map((finding): FixPlanEntry => {
      const idReused = byId.get(finding.bugId)?.length !== 1;
      const placeShared = byPlace.get(placeOf(finding))?.length !== 1;
      const decision = classify(finding, {
        idReused,
        placeShared,
        confidenceThreshold,
        admitsTraced,
      });
      return { ...finding, ...decision, key: `${placeOf(finding)}|${finding.claim}` };
    })
    .sort(
      (a, b) =>
        bySeverity(a, b) ||
        b.confidenceScore - a.confidenceScore ||
        compareText(a.key, b.key) ||
        compareText(a.bugId, b.bugId),
    );
  const eligible = entries.filter(({ autofixEligible }) => autofixEligible);
  const canary = eligible
    .slice(0, canarySize)
    .map((entry): FixPlanEntry => ({ ...entry, executionStage: 'canary' }));
  const rollout = eligible.slice(canarySize);
  const manualReview = entries.filter(({ autofixEligible }) => !autofixEligible);
  return {
    schemaVersion: 1,
    generatedAt: new Date(now()).toISOString(),
    confidenceThreshold,
    canarySize,
    totals: {
      findings: entries.length,
      eligible: eligible.length,
      canary: canary.length,
      rollout: rollout.length,
      manualReview: manualReview.length,
    },
    canary,
    rollout,
    manualReview,
  };
}

function placeOf({ file, lines }: Finding): string {
  return `${file}|${lines}`;
}

function badOption(message: string, hint: string): BugHunterError {
  return new BugHunterError('invalid-option', message, { hint });
}

function blocked(cause: string, reasons: readonly string[], hint: string): BugHunterError {
  const message = [`No fix is planned, because ${cause}.`, ...reasons].join(' ');
  return new BugHunterError('fix-planning-blocked', message, { hint });
}
