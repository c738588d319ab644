import { z } from 'zod';
import { BugHunterError, SEVERITIES, type Report } from '@bug-hunter/contracts';
import { harmlessJson } from '@bug-hunter/reporters/internal';

export const findingsInput = z.strictObject({
  minSeverity: z.enum(SEVERITIES).optional(),
  dismissed: z.boolean().optional().describe('Also give those that were disproved.'),
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).max(100).default(10),
});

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
  const page = { total: wanted.length, offset, findings: wanted.slice(offset, offset + limit) };
  return harmlessJson({ run: run.id, complete, incompleteReasons, files: summary.files, ...page });
}
