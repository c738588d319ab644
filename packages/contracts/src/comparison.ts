import { z } from 'zod';
import { fileCoverageSchema } from './coverage.js';
import { entryPointRefSchema } from './entry-point.js';
import { findingSchema, severitySchema, type Finding } from './finding.js';

const count = z.number().int().min(0);
const text = z.string().regex(/\S/, 'must not be blank');
const line = z.number().int().min(1);

/** What is remembered of an earlier finding. `line` is where it was then, and is not its identity. */
export const knownFindingSchema = z.object({
  fingerprint: text,
  ruleId: text.optional(),
  severity: severitySchema,
  file: text,
  line,
  symbol: text.optional(),
  claim: text,
});
export type KnownFinding = z.infer<typeof knownFindingSchema>;

/** A `bug-hunter-ignore` comment. */
export const suppressionSchema = z.object({
  file: text,
  /** The comment's own line. */
  line,
  /** Rule ids, or CWE ids or categories for findings that no rule made. */
  rules: z.array(text).min(1),
  reason: text,
});
export type Suppression = z.infer<typeof suppressionSchema>;

export const suppressedFindingSchema = z.object({
  finding: findingSchema,
  suppression: suppressionSchema,
});
export type SuppressedFinding = z.infer<typeof suppressedFindingSchema>;

/** An entry point that a change adds, or whose access it alters. Its place is its handler's. */
const changedEntryPointSchema = entryPointRefSchema.extend({
  file: text,
  line,
  /** Absent when it is new. */
  earlier: entryPointRefSchema.pick({ access: true }).optional(),
  /** What else differs: its rights, its checks, or whose records it keeps to. */
  details: z.array(text).optional(),
});
export type ChangedEntryPoint = z.infer<typeof changedEntryPointSchema>;

export const comparisonSchema = z.object({
  against: z.discriminatedUnion('kind', [
    /** `commit` is the merge base of `ref` and HEAD. */
    z.object({ kind: z.literal('base'), ref: text, commit: text }),
    /** `commit` is HEAD. There is none before the first commit. */
    z.object({ kind: z.literal('staged'), commit: text.optional() }),
    z.object({ kind: z.literal('baseline'), file: text }),
  ]),
  /** Dismissed and suppressed findings are in none of these. */
  counts: z.object({ new: count, unchanged: count, resolved: count }),
  /** Earlier findings that are gone from a place that was scanned again, or was deleted. */
  resolved: z.array(knownFindingSchema),
  /** Earlier findings whose place was not scanned again, so that nothing is known of them. */
  notRescanned: z.array(knownFindingSchema),
  /** Source files that the change adds or alters so that a rule now skips them. */
  newlySkipped: z.array(fileCoverageSchema),
  /** The comments that the change adds, whether or not they silence a finding. */
  newSuppressions: z.array(suppressionSchema),
  /** The least guarded first. Absent when there are none, and against a baseline. */
  entryPoints: z.array(changedEntryPointSchema).optional(),
});
export type Comparison = z.infer<typeof comparisonSchema>;

/** Whether a finding counts for the exit code. With no comparison, every finding is new. */
export function isNewFinding({ status, baselineState }: Finding): boolean {
  return status !== 'dismissed' && baselineState !== 'unchanged';
}

/** `time` is in UTC, as `toISOString` writes it. */
export function hasExpired({ expires }: { expires?: string | undefined }, time: string): boolean {
  return expires !== undefined && expires < time.slice(0, 10);
}
