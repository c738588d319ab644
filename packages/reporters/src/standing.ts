import type { Finding, Hypothesis, Report } from '@bug-hunter/contracts';
import { byUrgency, isNewFinding } from '@bug-hunter/contracts/internal';

/** The findings that were not dismissed, the most urgent first. */
export function standingFindings(report: Report): Finding[] {
  return report.findings.filter((finding) => finding.status !== 'dismissed').sort(byUrgency);
}

/** What people are shown: a finding that was there before is only counted. */
export function newFindings(report: Report): Finding[] {
  return standingFindings(report).filter(isNewFinding);
}

export function newHypotheses({ hypotheses }: Report): Hypothesis[] {
  return hypotheses.filter(({ baselineState }) => baselineState !== 'unchanged');
}

/** A worker's finding may have no rule, so its CWE or its category stands in. */
export function ruleIdOf(finding: Finding): string {
  return finding.ruleId ?? (finding.cwe?.trim() || finding.category);
}

export function confidenceText({ confidenceScore }: Finding): string {
  return `confidence ${(confidenceScore / 100).toFixed(2)}`;
}

/** For a format with no other place that a reader sees the status in. */
export function claimLine({ status, claim }: Finding): string {
  return status === 'needs-review' ? `Needs review: ${claim}` : claim;
}

export function verificationText({ verification }: Finding): string | undefined {
  if (verification === undefined) return undefined;
  const { status, reason, checkIds } = verification;
  return `${status}${checkIds.length > 0 ? ` (${checkIds.join(', ')})` : ''}: ${reason}`;
}

/** Says why a finding is lowered, and listed after the rest. */
export function trustText({ reach }: Finding): string | undefined {
  return reach === 'role' ? 'needs a role' : reach === 'local' ? 'local user only' : undefined;
}

/** Such as `Accepted until 2027-03-31: only staff get here`. */
export function acceptanceText({ acceptance, baselineState }: Finding): string | undefined {
  if (acceptance === undefined) return undefined;
  const { reason, expires, expired } = acceptance;
  const but = baselineState === 'new' ? ', but not for its new input' : '';
  const terms = expired
    ? `Its acceptance expired after ${expires}`
    : `Accepted${expires ? ` until ${expires}` : ''}${but}`;
  return reason ? `${terms}: ${reason}` : terms;
}
