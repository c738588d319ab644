import { foldCauses, type Finding, type Report } from '@bug-hunter/contracts/internal';

/** Comes last: each sink has been compared, suppressed and checked by itself. */
export function foldReport(report: Report): Report {
  const { comparison } = report;
  const findings = foldCauses(report.findings);
  if (!comparison) return { ...report, findings };
  const count = (state: Finding['baselineState']): number =>
    findings.filter(({ baselineState }) => baselineState === state).length;
  const counts = { ...comparison.counts, new: count('new'), unchanged: count('unchanged') };
  return { ...report, findings, comparison: { ...comparison, counts } };
}
