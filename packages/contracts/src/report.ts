import { z } from 'zod';
import { comparisonSchema, suppressedFindingSchema, suppressionSchema } from './comparison.js';
import { fileCoverageSchema, gapSchema } from './coverage.js';
import { entryPointTableSchema } from './entry-point-table.js';
import { findingSchema, hypothesisSchema, ruleInfoSchema } from './finding.js';
import { sourceExcerptSchema } from './source-excerpt.js';
import { usageReportSchema } from './usage.js';

const count = z.number().int().min(0);

/** The result of a scan. Everything outside `run` is the same for the same input. */
export const reportSchema = z.object({
  schemaVersion: z.literal(1),
  artifact: z.literal('bug-hunter-report'),
  tool: z.object({ name: z.string(), version: z.string() }),
  run: z.object({
    id: z.string(),
    generatedAt: z.iso.datetime(),
    durationMs: z.number().min(0),
    resumed: z.boolean(),
    /** Things that the user should know about this run, such as a state folder that moved. */
    notices: z.array(z.string()),
    /** Absent unless `--model` was used: no other back end's spending can be seen. */
    usage: usageReportSchema.optional(),
  }),
  /** The paths that were asked for, relative to the root; `.` is the whole repository. */
  targets: z.array(z.string()),
  /** False when a file failed or could not be analysed, most lines were not, or a required check failed. */
  complete: z.boolean(),
  incompleteReasons: z.array(z.string()),
  summary: z.object({
    files: z.object({
      total: count,
      scanned: count,
      limited: count,
      skipped: count,
      notAnalysed: count,
      failed: count,
    }),
    /** `total` leaves out the files that a rule skipped. */
    lines: z.object({ total: count, analysed: count }),
    /** By their `input`. A stored report may have no map. */
    entryPoints: z
      .object({ total: count, followed: count, partly: count, lost: count, none: count })
      .optional(),
  }),
  /** Most severe first, then by file and position. */
  findings: z.array(findingSchema),
  /** Silenced by a comment: they count for neither the exit code nor SARIF. Absent when none is. */
  suppressed: z.array(suppressedFindingSchema).optional(),
  /** The comments that silence nothing, although all that they name was looked for. */
  unusedSuppressions: z.array(suppressionSchema).optional(),
  /** Present in a diff scan, and when there is a baseline file. */
  comparison: comparisonSchema.optional(),
  /** The lines around each finding and its steps, so that a report can be read without the code. */
  excerpts: z.array(sourceExcerptSchema).optional(),
  hypotheses: z.array(
    hypothesisSchema.extend({
      /** Only in a diff scan: whether the base had it too. */
      baselineState: findingSchema.shape.baselineState,
    }),
  ),
  /** Read them with `entryPointsOf`. A stored report may have no map. */
  ...entryPointTableSchema.partial().shape,
  rules: z.array(ruleInfoSchema),
  /** Every source file in scope, by path. */
  files: z.array(fileCoverageSchema),
  /** Those that limit a file, by place; then those with a `cause`, the largest first. */
  gaps: z.array(gapSchema),
  /** Absent when no verification ran. Its output and timings are in the verification report. */
  verification: z
    .object({
      ok: z.boolean(),
      checks: z.array(
        z.object({
          id: z.string(),
          kind: z.string(),
          required: z.boolean(),
          status: z.string(),
          findingIds: z.array(z.string()),
        }),
      ),
    })
    .optional(),
});
export type Report = z.infer<typeof reportSchema>;
