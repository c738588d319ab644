import { checkKindSchema } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import { checkSchema } from './plan.js';

const ids = z.array(z.string());
const count = z.number().int().min(0);

const checkResultSchema = z.object({
  id: z.string(),
  kind: checkKindSchema,
  required: z.boolean(),
  command: z.array(z.string()),
  /** Relative to the root. */
  cwd: z.string(),
  status: z.enum(['PASS', 'FAIL', 'TIMEOUT', 'UNAVAILABLE', 'ERROR', 'SKIPPED_BUDGET']),
  passed: z.boolean(),
  exitCode: z.number().int().nullable(),
  signal: z.string().nullable(),
  errorCode: z.string().nullable(),
  durationMs: z.number().min(0),
  stdout: z.string(),
  stderr: z.string(),
  outputTruncated: z.boolean(),
  findingIds: ids,
  confidenceDelta: z.number(),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

const findingEvidenceSchema = z.object({
  findingId: z.string(),
  confidenceDelta: z.number(),
  passedChecks: ids,
  /** Timeouts and skips too. */
  failedChecks: ids,
  /** Their program was not found, or the plan does not have them. */
  unavailableChecks: ids,
});
export type FindingEvidence = z.infer<typeof findingEvidenceSchema>;

export const verificationReportSchema = z.object({
  schemaVersion: z.literal(1),
  artifact: z.literal('verification-report'),
  ok: z.boolean(),
  /** Why it is not ok, one sentence each. */
  failures: z.array(z.string()),
  generatedAt: z.string(),
  repositoryRoot: z.string(),
  sandbox: z.boolean(),
  validation: z.object({
    ok: z.boolean(),
    errors: z.array(z.string()),
    normalizedChecks: z.array(checkSchema.omit({ env: true }).extend({ envKeys: ids })),
  }),
  totalBudgetMs: count,
  checks: z.array(checkResultSchema),
  summary: z.object({
    total: count,
    passed: count,
    failed: count,
    unavailable: count,
    timeout: count,
    skippedBudget: count,
    requiredFailures: count,
    durationMs: z.number().min(0),
  }),
  findingEvidence: z.array(findingEvidenceSchema),
});
export type VerificationReport = z.infer<typeof verificationReportSchema>;
