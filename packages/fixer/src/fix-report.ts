import { severitySchema, usageReportSchema } from '@bug-hunter/contracts/internal';
import { z } from 'zod';

const outcomeSchema = z.object({
  bugId: z.string(),
  ruleId: z.string().optional(),
  severity: severitySchema,
  file: z.string(),
  /** Before the patch. */
  lines: z.string(),
  claim: z.string(),
  /** `held` is outside the Fixer's scope; `declined` got no fix; `stopped` was not tried. */
  status: z.enum(['fixed', 'undone', 'declined', 'held', 'stopped']),
  /** What the fix does, or why there is none. */
  detail: z.string(),
  by: z.enum(['rule', 'command', 'model']).optional(),
  stage: z.enum(['canary', 'rollout']).optional(),
});
export type FixOutcome = z.infer<typeof outcomeSchema>;

export const fixReportSchema = z.object({
  schemaVersion: z.literal(1),
  artifact: z.literal('fix-report'),
  /** Why the work ended early: a required check failed before any fix, or the canary did. */
  stopped: z.string().optional(),
  /** What the patch was checked by and what it was not, one sentence each. */
  checked: z.array(z.string()),
  /** Every finding that is not dismissed. */
  outcomes: z.array(outcomeSchema),
  /** The patched files, with the SHA-256 of their bytes before and after. */
  files: z.array(z.object({ path: z.string(), before: z.string(), after: z.string() })),
  notices: z.array(z.string()),
  usage: usageReportSchema.optional(),
});
export type FixReport = z.infer<typeof fixReportSchema>;

/** A file's whole text, BOM included, before and after the fixes. */
export interface FileChange {
  path: string;
  before: string;
  after: string;
}
