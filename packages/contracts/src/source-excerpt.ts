import { z } from 'zod';

/** Consecutive lines of a file as it was scanned, with secrets masked and long lines cut. */
export const sourceExcerptSchema = z.object({
  file: z.string(),
  startLine: z.number().int().min(1),
  lines: z.array(z.string()),
});
export type SourceExcerpt = z.infer<typeof sourceExcerptSchema>;
