import { z } from 'zod';
import { scanRequestSchema } from './request.js';

const count = z.int().min(0);
const time = z.iso.datetime();

const SCAN_STATUSES = ['queued', 'running', 'completed', 'failed', 'cancelled'] as const;
export type ScanStatus = (typeof SCAN_STATUSES)[number];

export function hasEnded(status: ScanStatus): boolean {
  return status !== 'queued' && status !== 'running';
}

export const scanIdSchema = z.uuid();

const progressSchema = z.object({
  stage: z.string().describe('clone, or a stage of the scan such as read, analyze or hunt.'),
  done: count.optional(),
  total: count.optional(),
});
export type Progress = z.infer<typeof progressSchema>;

export const failureSchema = z.object({
  code: z.string(),
  message: z.string(),
  hint: z.string().optional(),
});
export type ScanFailure = z.infer<typeof failureSchema>;

export const scanSchema = z.object({
  schemaVersion: z.literal(1),
  id: scanIdSchema,
  status: z.enum(SCAN_STATUSES),
  /** As it was accepted: the URL without its credentials, the path with its links resolved. */
  request: scanRequestSchema,
  createdAt: time,
  startedAt: time.optional(),
  endedAt: time.optional(),
  attempts: count.describe('How many times a worker has started it.'),
  progress: progressSchema.optional(),
  commit: z.string().optional().describe('The commit that was fetched from a Git URL.'),
  verdict: z.enum(['clean', 'findings', 'incomplete']).optional().describe('Once completed.'),
  findings: count.optional().describe('Once completed: those that are new and not dismissed.'),
  error: failureSchema.optional().describe('Why it failed.'),
  spending: z
    .object({ calls: count, tokens: count, costUsd: z.number().min(0).nullable() })
    .optional()
    .describe('Model calls over all attempts; one with no answer yet counts at its worst case.'),
});
export type Scan = z.infer<typeof scanSchema>;

const event = {
  id: z.int().min(1).describe('Counts from 1 within a scan, with no gaps.'),
  at: time,
};

export const scanEventSchema = z.discriminatedUnion('type', [
  z.object({
    ...event,
    type: z.literal('status'),
    status: z.enum(SCAN_STATUSES),
    error: failureSchema.optional(),
  }),
  z.object({ ...event, type: z.literal('progress'), ...progressSchema.shape }),
]);
export type ScanEvent = z.infer<typeof scanEventSchema>;

export const listQuerySchema = z.strictObject({
  status: z.enum(SCAN_STATUSES).optional(),
  source: z.string().min(1).max(4000).optional().describe("A stored request's url or path."),
  limit: z.int().min(1).max(200).optional().describe('50 by default.'),
  cursor: z
    .string()
    .regex(/^[1-9]\d{0,14}$/, "must be a page's nextCursor")
    .optional(),
});
export type ListQuery = z.infer<typeof listQuerySchema>;

export const scanPageSchema = z.object({
  scans: z.array(scanSchema).describe('Newest first.'),
  nextCursor: z.string().optional(),
});
export type ScanPage = z.infer<typeof scanPageSchema>;
