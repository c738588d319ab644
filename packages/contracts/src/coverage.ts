import { z } from 'zod';

/** A part of a file that was not fully analysed, although the rest was. */
export const gapSchema = z.object({
  file: z.string(),
  line: z.number().int().min(1).optional(),
  symbol: z.string().optional(),
  reason: z.enum(['parse-error', 'over-budget', 'unknown-construct']),
  detail: z.string(),
});
export type Gap = z.infer<typeof gapSchema>;

export const fileOutcomeSchema = z.enum([
  'scanned',
  'limited',
  'skipped',
  'not-analysed',
  'failed',
]);
export type FileOutcome = z.infer<typeof fileOutcomeSchema>;

export const fileCoverageSchema = z.object({
  path: z.string(),
  outcome: fileOutcomeSchema,
  /** A stable kebab-case code such as `test`, `too-large` or `changed`. Only `scanned` has none. */
  reason: z.string().optional(),
  detail: z.string().optional(),
  language: z.string().optional(),
  /** In a page, a template or a notebook, those that hold code. Absent when it was never read. */
  lines: z.number().int().min(0).optional(),
  tokens: z.number().int().min(0).optional(),
  /** SHA-256 of the file's bytes. */
  hash: z.string().optional(),
  /** The hunters that hold evidence for `hash`. */
  hunters: z.array(z.string()).optional(),
  /** How much of the file lay before a model that gave a valid answer. Absent when none did. */
  modelRead: z.enum(['whole', 'part']).optional(),
});
export type FileCoverage = z.infer<typeof fileCoverageSchema>;
