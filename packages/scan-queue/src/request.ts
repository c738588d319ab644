import { z } from 'zod';

const PRINTABLE = /^[^\p{Cc}\p{Cs}]*$/u;

const text = (most: number): z.ZodString =>
  z.string().min(1).max(most).regex(PRINTABLE, 'must hold no control characters');

/** The name of one of the operator's settings. */
export const nameSchema = z
  .string()
  .regex(/^[A-Za-z0-9][\w.-]{0,63}$/, 'must be up to 64 letters, digits, dots and dashes');

/** Narrower than Git's own rule: it can be neither an option, a refspec nor a revision range. */
const refSchema = z
  .string()
  .max(255)
  .regex(
    /^(?!.*(?:\.\.|\/\/|\/\.|\.lock(?:\/|$)|[/.]$))[\w\u00a1-\ud7ff][\w\u00a1-\ud7ff./@+#=,-]*$/,
    'must be a branch, a tag, a full ref or a full commit id',
  );

const shared = {
  base: refSchema.optional().describe('Findings are compared with the merge base of this ref.'),
  include: z.array(text(500)).max(100).optional(),
  exclude: z.array(text(500)).max(100).optional(),
  failOn: z.enum(['low', 'medium', 'high', 'critical', 'none']).optional(),
  strict: z.boolean().optional(),
  worker: nameSchema.optional().describe("One of the operator's workers or models."),
  verification: nameSchema.optional().describe("One of the operator's verification plans."),
};

export const gitRequestSchema = z.strictObject({
  url: text(2000).describe('An http(s) Git URL on an allowed host. It may hold credentials.'),
  ref: refSchema.optional().describe('The default branch if it is left out.'),
  ...shared,
});

export const pathRequestSchema = z.strictObject({
  path: text(4000).describe('An absolute folder under an allowed one.'),
  ...shared,
});

export const scanRequestSchema = z.union([gitRequestSchema, pathRequestSchema]);
export type ScanRequest = z.infer<typeof scanRequestSchema>;

export const idempotencyKeySchema = z
  .string()
  .regex(/^[ -~]{1,255}$/, 'must be 1 to 255 ASCII characters');
