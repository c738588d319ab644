import type { Finding, Report, UsageReport } from '@bug-hunter/contracts/internal';
import type { Run } from '@bug-hunter/core-state';
import { usageReport } from '@bug-hunter/review';

/** Undefined for a run that had no cap and called no provider: an agent's spending is not zero. */
export function usageOf(run: Run, findings: readonly Finding[]): UsageReport | undefined {
  const confirmed = findings.filter(({ status, ruleId }) => status === 'confirmed' && !ruleId);
  const usage = usageReport(run, confirmed.length);
  const capped = Object.values(usage.caps).some((cap) => cap !== undefined);
  return capped || usage.total.calls > 0 ? usage : undefined;
}

/** Says once why the budget ended the review, and how to go on. */
export function budgetReasons(files: Report['files']): string[] {
  const stop = files.find(
    ({ outcome, reason }) => outcome === 'failed' && reason?.startsWith('budget-'),
  );
  if (stop === undefined) return [];
  const remedy =
    stop.reason === 'budget-exhausted'
      ? 'Raise the cap and add --resume; a new run with a lower --max-source-tokens makes smaller calls'
      : "Check that the server keeps to a request's output limit";
  return [`The model review stopped: ${stop.detail}. ${remedy}.`];
}
