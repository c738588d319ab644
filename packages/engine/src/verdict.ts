import { SEVERITIES, isNewFinding, type Report } from '@bug-hunter/contracts/internal';

export const FAIL_ON = ['low', 'medium', 'high', 'critical', 'none'] as const;
export type FailOn = (typeof FAIL_ON)[number];

export type Verdict = 'clean' | 'findings' | 'incomplete';

/** Incomplete comes first: what was not analysed may hold worse than what was found. */
export function judge(report: Pick<Report, 'complete' | 'findings'>, failOn: FailOn): Verdict {
  if (!report.complete) return 'incomplete';
  const least = FAIL_ON.indexOf(failOn);
  const fails = report.findings.some(
    (finding) => isNewFinding(finding) && SEVERITIES.indexOf(finding.severity) >= least,
  );
  return fails ? 'findings' : 'clean';
}
