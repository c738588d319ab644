import { z } from 'zod';
import { BugHunterError, SEVERITIES, type Report } from '@bug-hunter/contracts/internal';
import type { ScanResult } from '@bug-hunter/engine';
import { renderBrief } from '@bug-hunter/reporters/internal';
import { MOST_CHARACTERS, pageInput, pageOf } from './mcp-page.js';

export const findingsInput = z.strictObject({
  minSeverity: z.enum(SEVERITIES).optional(),
  dismissed: z.boolean().optional().describe('Also give those that were disproved.'),
  ...pageInput(10),
});

/** The verdict, and as much of the report as a host will pass on. */
export function describeScan({ report, verdict }: ScanResult): string {
  const brief = renderBrief(report, MOST_CHARACTERS, 'Call findings for all of them, in pages.');
  return `Verdict: ${verdict}\n${brief}`;
}

/** One page of a report's findings, with whether the report is complete. */
export function listFindings(
  report: Report | undefined,
  { minSeverity, dismissed, offset, limit }: z.output<typeof findingsInput>,
): string {
  if (report === undefined) {
    throw new BugHunterError('no-report', 'This server has given no report yet.', {
      hint: 'Call scan, or call next_task until it gives the report.',
    });
  }
  const least = minSeverity === undefined ? 0 : SEVERITIES.indexOf(minSeverity);
  const wanted = report.findings.filter(
    ({ status, severity }) =>
      (dismissed || status !== 'dismissed') && SEVERITIES.indexOf(severity) >= least,
  );
  const { run, complete, incompleteReasons, summary } = report;
  const about = { run: run.id, complete, incompleteReasons, files: summary.files };
  return pageOf(about, 'findings', wanted, { offset, limit });
}
