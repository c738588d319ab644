import { z } from 'zod';
import { BugHunterError, SEVERITIES, type Report } from '@bug-hunter/contracts';
import type { ScanResult } from '@bug-hunter/engine';
import { harmlessJson, renderBrief } from '@bug-hunter/reporters/internal';

/** Hosts cut or refuse a result of about twice as many. */
const MOST_CHARACTERS = 24_000;

export const findingsInput = z.strictObject({
  minSeverity: z.enum(SEVERITIES).optional(),
  dismissed: z.boolean().optional().describe('Also give those that were disproved.'),
  offset: z.int().min(0).default(0),
  limit: z
    .int()
    .min(1)
    .max(100)
    .default(10)
    .describe('A long page has fewer: go on at nextOffset.'),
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
  for (let count = limit; ; count = Math.floor(count * 0.8)) {
    const end = offset + count;
    const place = { total: wanted.length, offset, nextOffset: end < wanted.length ? end : null };
    const text = harmlessJson({ ...about, ...place, findings: wanted.slice(offset, end) });
    if (count === 1 || text.length <= MOST_CHARACTERS) return text;
  }
}
