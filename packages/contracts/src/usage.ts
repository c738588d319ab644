import { z } from 'zod';

const count = z.int().min(0);
const dollars = z.number().min(0);

/** The cache counts are parts of `inputTokens`, and `reasoningTokens` is a part of `outputTokens`. */
const tokenUsageSchema = z.object({
  inputTokens: count,
  outputTokens: count,
  cacheReadTokens: count,
  cacheWriteTokens: count,
  reasoningTokens: count,
});
export type TokenUsage = z.infer<typeof tokenUsageSchema>;

/** They hold for a whole run, resumes included. */
export const capsSchema = z.object({
  maxCostUsd: dollars.optional(),
  maxTotalTokens: count.optional(),
});
export type Caps = z.infer<typeof capsSchema>;

/** One request to a provider. It is stored before it is sent, and is never removed. */
export const storedCallSchema = tokenUsageSchema.extend({
  /** From 1, in the order of reservation. */
  number: z.int().min(1),
  role: z.string(),
  taskId: z.string(),
  attempt: z.int().min(1),
  model: z.string(),
  /** Until a call is `settled` or `unbilled`, its tokens and cost are its worst case. */
  state: z.enum(['reserved', 'settled', 'unbilled']),
  /** Absent when the model's price is unknown. */
  costUsd: dollars.optional(),
  durationMs: z.number().min(0),
});
export type StoredCall = z.infer<typeof storedCallSchema>;

const spendingSchema = tokenUsageSchema.extend({
  calls: count,
  /** Calls whose usage never came. They are counted at their worst case. */
  unmeasuredCalls: count,
  /** Null when a price is unknown. */
  costUsd: dollars.nullable(),
  /** The sum over the calls, which may have overlapped. */
  durationMs: z.number().min(0),
});
export type Spending = z.infer<typeof spendingSchema>;

/** What a run's model calls took, resumes included. */
export const usageReportSchema = z.object({
  caps: capsSchema,
  total: spendingSchema,
  roles: z.array(spendingSchema.extend({ role: z.string(), model: z.string() })),
  /** The confirmed findings that only a model found. The analyzer's cost no tokens to find. */
  confirmedBugs: count,
  /** `total` divided by `confirmedBugs`; null when there is none. */
  perConfirmedBug: z
    .object({ tokens: z.number(), costUsd: dollars.nullable(), durationMs: z.number() })
    .nullable(),
});
export type UsageReport = z.infer<typeof usageReportSchema>;

/** What a model review would send. Tokens are counted with o200k_base; an unknown cost is null. */
export interface Estimate {
  schemaVersion: 1;
  artifact: 'bug-hunter-estimate';
  depth: string;
  files: number;
  sourceTokens: number;
  /** The first request of each task that arises when the model finds nothing new. */
  roles: {
    role: string;
    model: string | null;
    tasks: number;
    inputTokens: number;
    costUsd: number | null;
  }[];
  /** The sum of `roles`. */
  least: { inputTokens: number; costUsd: number | null };
  /** A guess, from the two assumptions that it names. */
  projected: {
    requestsPerTask: number;
    outputTokensPerTask: number;
    inputTokens: number;
    outputTokens: number;
    costUsd: number | null;
  };
  largestReservation: { tokens: number; costUsd: number | null };
  notices: string[];
}

/** Cents from a dollar up, and three digits below it, so that a small cost never reads as none. */
export function formatUsd(usd: number): string {
  const digits = usd >= 1 || usd === 0 ? {} : { maximumSignificantDigits: 3 };
  const [whole, part = ''] = usd
    .toLocaleString('en-US', { maximumFractionDigits: 2, ...digits })
    .split('.');
  return `$${whole}.${part.padEnd(2, '0')}`;
}
