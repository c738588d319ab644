import { z } from 'zod';
import { parseJson, type StoredCall } from '@bug-hunter/contracts/internal';
import { permitSchema } from '../permit.js';
import { scanSchema, type ScanEvent, type ScanStatus } from '../scan.js';

const count = z.int().min(0);

const entrySchema = z.object({
  scan: scanSchema,
  /** Rises each time the scan is queued, which voids the jobs of earlier rounds. */
  round: count,
  /** The highest delivery of this round that claimed the scan. Only that one may write. */
  delivery: count,
  /** Starts that ended in a crash, since it was submitted or retried. */
  crashes: count,
  lastEvent: count,
  /** The digest of the idempotency key. */
  key: z.string().optional(),
  /** The URL's sealed credentials; null once they have been erased. */
  credentials: z.string().nullable().optional(),
  /** Without it, only the worker's own lists can allow the scan. */
  permit: permitSchema.optional(),
});
/** All that is stored of a scan, apart from its events, calls and report. */
export type Entry = z.infer<typeof entrySchema>;

export function parseEntry(json: string): Entry {
  const hint = 'Restore the store from a backup, or upgrade Bug Hunter.';
  return parseJson(json, entrySchema, { name: 'A stored scan', code: 'store-corrupt', hint });
}

/** Stored whole or not at all. A new `round` also queues a job, in the same transaction. */
export interface Change {
  entry: Entry;
  event?: ScanEvent;
  /** Gzipped JSON. */
  report?: Uint8Array;
  /** Replaces the call of this number. */
  call?: StoredCall;
  /** The change is refused with `queue-full` when this many scans are waiting. */
  maxQueued?: number;
}

/** Pure. It throws to refuse, and gives nothing when there is nothing to change. */
export type Transition = (entry: Entry) => Change | 'remove' | undefined;

/** One handing of a queued job to a worker. A job that is handed out again has a higher number. */
export interface Delivery {
  id: string;
  round: number;
  delivery: number;
}

export interface Consumer {
  concurrency: number;
  leaseMs: number;
  /** If it rejects or its process dies, the job is delivered again. */
  handle(delivery: Delivery): Promise<void>;
  onError(error: unknown): void;
}

export interface PageQuery {
  status?: ScanStatus;
  /** The digest of a request's URL or path. */
  source?: string;
  before?: number;
  limit: number;
}

/** What a back end provides. The rules of a scan's life are in transitions.ts, for both. */
export interface Store {
  /** A secret that the store keeps for itself, if it can. */
  readonly secret?: string;
  /** Gives the entry that already has the change's key, if there is one, and then stores nothing. */
  insert(change: Change, source: string): Promise<Entry | undefined>;
  /** Gives the entry as it is afterwards, or as it was before its removal. */
  update(id: string, transition: Transition): Promise<Entry | undefined>;
  read(id: string): Promise<Entry | undefined>;
  /** Newest first. `position` rises with each scan that is inserted. */
  page(query: PageQuery): Promise<{ position: number; entry: Entry }[]>;
  events(id: string, after: number): Promise<ScanEvent[]>;
  calls(id: string): Promise<StoredCall[]>;
  report(id: string): Promise<Uint8Array | undefined>;
  counts(): Promise<Partial<Record<ScanStatus, number>>>;
  ping(): Promise<void>;
  /** `stop` ends the deliveries at once, and resolves when those under way are done. */
  consume(consumer: Consumer): Promise<{ stop(): Promise<void> }>;
  close(): Promise<void>;
}
