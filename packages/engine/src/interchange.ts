import type { Finding, Report } from '@bug-hunter/contracts';
import { findingSchema, severitySchema, type FileCoverage } from '@bug-hunter/contracts/internal';
import type { FixPlan } from '@bug-hunter/fixer';
import { z } from 'zod';
import { standing } from './standing.js';

const count = z.int().min(0);

export const coverageArtifactSchema = z.object({
  schemaVersion: z.literal(1),
  runId: z.string(),
  iteration: count,
  status: z.enum(['COMPLETE', 'IN_PROGRESS']),
  files: z.array(
    z.object({
      path: z.string(),
      status: z.enum(['pending', 'in_progress', 'done', 'failed']),
      reason: z.string().optional(),
    }),
  ),
  bugs: z.array(
    z.object({ bugId: z.string(), severity: severitySchema, file: z.string(), claim: z.string() }),
  ),
  fixes: z.array(z.object({ bugId: z.string(), status: z.string() })),
});
type CoverageArtifact = z.infer<typeof coverageArtifactSchema>;

const entries = z.array(z.object({ id: z.string(), finding: findingSchema }));

export const scanReportSchema = z.object({
  schemaVersion: z.literal(1),
  runId: z.string(),
  generatedAt: z.iso.datetime(),
  mode: z.string(),
  target: z.string(),
  complete: z.boolean(),
  filesScanned: count,
  threatModelLoaded: z.boolean(),
  dependencies: z.object({ status: z.literal('not-applicable'), reason: z.string() }),
  counts: z.record(
    z.enum(['findings', 'confirmed', 'dismissed', 'manualReview', 'unreviewed']),
    count,
  ),
  confirmed: entries,
  dismissed: entries,
  manualReview: entries,
  unreviewed: entries,
});

/** `coverage.json`. Only evidence makes a file `done`; files that a rule skips are not listed. */
export function coverageArtifact(
  { run, files, findings }: Pick<Report, 'run' | 'files' | 'findings'>,
  fixes: FixPlan | undefined,
): CoverageArtifact {
  const rows = files
    .filter(({ outcome }) => outcome !== 'skipped')
    .map((file) => ({ path: file.path, status: statusOf(file), reason: file.reason }));
  const staged = (status: string, list: readonly Finding[] = []): CoverageArtifact['fixes'] =>
    list.map(({ bugId }) => ({ bugId, status }));
  const done = rows.length > 0 && rows.every(({ status }) => status === 'done');
  return {
    schemaVersion: 1,
    runId: run.id,
    iteration: 1,
    status: done ? 'COMPLETE' : 'IN_PROGRESS',
    files: rows,
    bugs: standing(findings).map(({ bugId, severity, file, claim }) => ({
      bugId,
      severity,
      file,
      claim,
    })),
    fixes: [
      ...staged('CANARY', fixes?.canary),
      ...staged('ROLLOUT', fixes?.rollout),
      ...staged('MANUAL_REVIEW', fixes?.manualReview),
    ],
  };
}

function statusOf({ outcome, reason }: FileCoverage): 'done' | 'failed' | 'pending' {
  if (outcome === 'scanned' || outcome === 'limited') return 'done';
  return outcome === 'failed' && reason !== 'not-reached' ? 'failed' : 'pending';
}

/** `scan-report.json`. */
export function scanReportArtifact(report: Report): z.infer<typeof scanReportSchema> {
  const those = (test: (finding: Finding) => boolean): z.infer<typeof entries> =>
    report.findings.filter(test).map((finding) => ({ id: finding.bugId, finding }));
  const confirmed = those(({ status }) => status === 'confirmed');
  const dismissed = those(({ status }) => status === 'dismissed');
  // A reviewer who leaves a finding open says why.
  const manualReview = those((f) => f.status === 'needs-review' && f.statusReason !== undefined);
  const unreviewed = those((f) => f.status === 'needs-review' && f.statusReason === undefined);
  return {
    schemaVersion: 1,
    runId: report.run.id,
    generatedAt: report.run.generatedAt,
    mode: 'full',
    target: report.targets.join(', '),
    complete: report.complete,
    filesScanned: report.summary.files.scanned + report.summary.files.limited,
    threatModelLoaded: false,
    dependencies: { status: 'not-applicable', reason: 'Dependencies are not audited.' },
    counts: {
      findings: report.findings.length,
      confirmed: confirmed.length,
      dismissed: dismissed.length,
      manualReview: manualReview.length,
      unreviewed: unreviewed.length,
    },
    confirmed,
    dismissed,
    manualReview,
    unreviewed,
  };
}
