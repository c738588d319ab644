import { entryPointSchema, findingSchema, hypothesisSchema } from '@bug-hunter/contracts/internal';
import { capsSchema, gapSchema, rejectionSchema } from '@bug-hunter/contracts/internal';
import { rulingSchema, storedCallSchema, storedTaskSchema } from '@bug-hunter/contracts/internal';
import { z } from 'zod';

export const LEDGER_VERSION = 1;

const pinSchema = z.object({ path: z.string(), hash: z.string() });

const chunkSchema = z.object({
  id: z.string(),
  files: z.array(z.string()),
  tokens: z.number().optional(),
  oversized: z.boolean().optional(),
});

/** What one hunter has to show for one file. */
const evidenceSchema = z.object({
  kind: z.literal('evidence'),
  hunter: z.string(),
  path: z.string(),
  hash: z.string(),
  /** The snapshot's digest, when the hunter's reads are not known one by one. */
  snapshot: z.string().optional(),
  /** The other files that it read or cited. */
  reads: z.array(pinSchema),
  /** Checked but not merged: each `fingerprint` still lacks its ordinal. */
  findings: z.array(findingSchema),
  hypotheses: z.array(hypothesisSchema),
  gaps: z.array(gapSchema),
  entryPoints: z.array(entryPointSchema).optional(),
  provisional: z.literal(true).optional(),
});
export type EvidenceRecord = z.infer<typeof evidenceSchema>;

/** Why a hunter does not cover a file. It outranks evidence, and is cleared by a later commit. */
const lapseSchema = z.object({
  kind: z.literal('lapse'),
  hunter: z.string(),
  path: z.string(),
  outcome: z.enum(['not-analysed', 'failed', 'cleared']),
  reason: z.string(),
  detail: z.string().optional(),
});
export type LapseRecord = z.infer<typeof lapseSchema>;

export const recordSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('run'),
    startedAt: z.iso.datetime(),
    /** The digest of each setting. */
    settings: z.record(z.string(), z.string()),
    build: z.string().optional(),
    chunks: z.array(chunkSchema),
    expansion: z.array(chunkSchema),
  }),
  pinSchema.extend({ kind: z.literal('pin') }),
  evidenceSchema,
  lapseSchema,
  z.object({ kind: z.literal('task'), task: storedTaskSchema }),
  z.object({ kind: z.literal('call'), call: storedCallSchema }),
  z.object({ kind: z.literal('caps'), caps: capsSchema }),
  z.object({
    kind: z.literal('notes'),
    hunter: z.string(),
    chunkId: z.string(),
    /** Hypotheses about files outside the chunk. */
    leads: z.array(hypothesisSchema),
    factCard: z.unknown().optional(),
    /** About the findings of rules. */
    rulings: z.array(rulingSchema).optional(),
  }),
  z.object({ kind: z.literal('rejection'), rejection: rejectionSchema }),
]);
export type LedgerRecord = z.infer<typeof recordSchema>;
export type RecordKind = LedgerRecord['kind'];
export type RecordOf<K extends RecordKind> = Extract<LedgerRecord, { kind: K }>;

/** A record replaces the one of its kind that has the same identity. */
export function identityOf(record: LedgerRecord): string[] {
  switch (record.kind) {
    case 'run':
    case 'caps':
      return [];
    case 'call':
      return [String(record.call.number)];
    case 'pin':
      return [record.path];
    case 'evidence':
    case 'lapse':
      return [record.hunter, record.path];
    case 'task':
      return [record.task.id];
    case 'notes':
      return [record.hunter, record.chunkId];
    case 'rejection': {
      const { hunter, chunkId, bugId, detail } = record.rejection;
      return [hunter, chunkId, bugId ?? '', detail];
    }
  }
}
