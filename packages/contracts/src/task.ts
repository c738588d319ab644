import { z } from 'zod';

/** Why an attempt gave no valid answer. `reason` is a stable kebab-case code. */
const failureSchema = z.object({ reason: z.string(), detail: z.string() });
export type TaskFailure = z.infer<typeof failureSchema>;

/** One lease of a task. It is stored before its work starts, and is never removed. */
const attemptSchema = z.object({
  /** Milliseconds since the epoch, as are the other times. */
  leasedAt: z.number(),
  expiresAt: z.number().optional(),
  endedAt: z.number().optional(),
  /** Absent while the lease is held. `reused` took an earlier run's answer; `lost` never replied. */
  outcome: z.enum(['accepted', 'reused', 'rejected', 'failed', 'lost']).optional(),
  failure: failureSchema.optional(),
});
export type Attempt = z.infer<typeof attemptSchema>;

const basisSchema = z.object({
  /** The files of which the prompt or a tool showed any part. */
  reads: z.array(z.string()),
  /** The lines that a Hunter was to review, as `path:1-9`. Absent when those are all of its chunk. */
  lines: z.array(z.string()).optional(),
  /** Each call of a tool. A search rests on what it did not find too, so its result is kept as a digest. */
  lookups: z.array(z.object({ tool: z.string(), input: z.string(), digest: z.string() })),
});
/** What the answer of a task's latest attempt rests on. */
export type TaskBasis = z.infer<typeof basisSchema>;

/** One question to one role about one chunk, with all that became of it. */
export const storedTaskSchema = z.object({
  id: z.string(),
  role: z.string(),
  chunkId: z.string(),
  /** What in the chunk the task is about, when it is not the whole chunk. */
  subject: z.string().optional(),
  /** The digest of the snapshot that the answer must rest on. */
  snapshot: z.string(),
  state: z.enum(['open', 'leased', 'answered', 'failed']),
  attempts: z.array(attemptSchema),
  retriesUsed: z.int().min(0),
  notBefore: z.number().optional(),
  answer: z.unknown().optional(),
  basis: basisSchema.optional(),
  /** The valid findings of rejected answers, and their valid `rest`, until a valid answer takes them in. */
  kept: z
    .object({ pieces: z.array(z.unknown()), basis: basisSchema, rest: z.unknown().optional() })
    .optional(),
});
export type StoredTask = z.infer<typeof storedTaskSchema>;

/** A leased task. It is plain JSON, so another process may bring its answer. */
export interface Task {
  id: string;
  /** From 1. With `id`, it names the lease. */
  attempt: number;
  role: string;
  chunkId: string;
  subject?: string;
  /** The chunk's files, in risk order. */
  files: string[];
  /** What was wrong with the attempt before this one. */
  lastFailure?: TaskFailure;
}

/** What a back end makes of a task: an answer that nobody has checked yet, or why it has none. */
export type TaskReply = { answer: unknown } | { failure: TaskFailure };

/** Why a claim of an answer was not taken. */
export const rejectionSchema = z.object({
  chunkId: z.string(),
  hunter: z.string(),
  reason: z.enum(['invalid-claim', 'false-evidence', 'out-of-scope']),
  detail: z.string(),
  bugId: z.string().optional(),
  /** The file of the chunk that the claim was about, when that is known. */
  file: z.string().optional(),
});
export type Rejection = z.infer<typeof rejectionSchema>;

const facts = z.array(z.json()).default([]);

/** What a hunter learnt about a chunk, for the next one that reads it. */
export const factCardSchema = z.object({
  apiContracts: facts,
  authAssumptions: facts,
  invariants: facts,
});
export type FactCard = z.infer<typeof factCardSchema>;
