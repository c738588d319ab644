import { z } from 'zod';

const count = z.int().min(0);
const line = z.int().min(1);

const sliceSchema = z.object({ lineStart: line, lineEnd: line });
export type Slice = z.infer<typeof sliceSchema>;

const candidate = {
  /** Relative to the root, with `/`. */
  file: z.string(),
  score: z.number(),
  mandatory: z.boolean(),
  /** The cost of `slices`, or of the whole file when there are none. */
  estimatedTokens: count,
  reasons: z.array(z.string()).min(1),
};

const selectedSchema = z.object({
  ...candidate,
  relativePath: z.string(),
  /** It costs more than the whole token budget. */
  oversized: z.boolean(),
  /** The lines to read, in order and apart. Empty: read the whole file. */
  slices: z.array(sliceSchema),
  symbols: z.array(
    z.object({
      name: z.string(),
      kind: z.string().nullable(),
      lineStart: line.nullable(),
      lineEnd: line.nullable(),
      score: z.number(),
    }),
  ),
});
export type SelectedFile = z.infer<typeof selectedSchema>;

const omittedSchema = z.object({
  ...candidate,
  reason: z.enum(['file-limit', 'token-budget', 'not-found', 'outside-root']),
});
export type OmittedFile = z.infer<typeof omittedSchema>;

/** `retrieval-plan.json`. */
export const retrievalPlanSchema = z.object({
  schemaVersion: z.literal(1),
  artifact: z.literal('retrieval-plan'),
  generatedAt: z.string(),
  budgets: z.object({ maxTokens: line, maxFiles: line, dependencyHops: count }),
  estimatedTokens: count,
  selectedFileCount: count,
  omittedFileCount: count,
  selected: z.array(selectedSchema),
  omitted: z.array(omittedSchema),
  /** The mandatory files alone pass the token limit or the file limit. */
  budgetExceededByMandatoryFiles: z.boolean(),
  /** Mandatory evidence that does not fit or cannot be had, as sentences. */
  warnings: z.array(z.string()),
  instructions: z.array(z.string()),
});
export type RetrievalPlan = z.infer<typeof retrievalPlanSchema>;
