import type { Report } from '@bug-hunter/contracts';
import type { Environment } from '@bug-hunter/subprocess';
import type { ScanRequest } from './request.js';
import type { ListQuery, Scan, ScanEvent, ScanPage, ScanStatus } from './scan.js';
import type { SettingsInput } from './settings.js';

/** The `code` of each BugHunterError that a method of an open queue rejects with. */
export const QUEUE_ERROR_CODES = [
  'invalid-request',
  'path-not-allowed',
  'host-not-allowed',
  'unknown-setting',
  'idempotency-conflict',
  'queue-full',
  'scan-not-found',
  'scan-not-ended',
  'scan-ended',
  'no-report',
  'not-retryable',
  'store-unavailable',
] as const;
export type QueueErrorCode = (typeof QUEUE_ERROR_CODES)[number];

/** Holds no credentials. `event` is a stable kebab-case name. */
export interface LogEntry {
  level: 'info' | 'warn' | 'error';
  event: string;
  [field: string]: string | number | boolean | undefined;
}

export interface QueueOptions {
  /** An embedded store, which one process at a time may open, or a shared `postgres://` URL. */
  store: { folder: string } | { database: string };
  settings?: SettingsInput;
  /**
   * Encrypts a URL's credentials while its scan waits. A fleet needs the same one in every
   * process, and refuses such URLs without it. The embedded store makes its own.
   */
  secret?: string;
  log?: (entry: LogEntry) => void;
  /** Milliseconds since the epoch. */
  now?: () => number;
}

export interface WorkOptions {
  /** Scans at once; 1 by default. */
  concurrency?: number;
  /** Locates Git and holds the keys that the settings name. Scans get only a few of its variables. */
  env?: Environment;
  /** Where clones go while they are scanned; the system's temporary folder by default. */
  workDir?: string;
  /** How long a fleet's silent worker keeps a scan before another takes it; 30000 by default. */
  leaseMs?: number;
  /** The `version` that reports name. */
  toolVersion?: string;
}

export interface ScanWorker {
  /** The number of scans that it is running. */
  readonly active: number;
  /**
   * Takes no more scans and waits for the running ones. After `graceMs` (by default, never) they
   * are stopped and queued again. A second call may shorten the wait.
   */
  drain(graceMs?: number): Promise<void>;
}

export interface ScanQueue {
  /** `created` is false when the key was used before for the same request. */
  submit(
    request: ScanRequest,
    options?: { idempotencyKey?: string },
  ): Promise<{ scan: Scan; created: boolean }>;
  get(id: string): Promise<Scan>;
  list(query?: ListQuery): Promise<ScanPage>;
  /** Ends the scan at once; its worker stops soon after. Cancelling twice is no error. */
  cancel(id: string): Promise<Scan>;
  /** Queues a failed or cancelled scan again under its id. What it has spent still counts. */
  retry(id: string): Promise<Scan>;
  /** Removes an ended scan with its report, events and idempotency key. */
  delete(id: string): Promise<void>;
  /**
   * The events after the one whose id is `after`, then new ones as they come. It returns when the
   * scan has ended or is deleted, on abort, and on `close`. It waits out a store that is down.
   */
  events(id: string, options?: { after?: number; signal?: AbortSignal }): AsyncIterable<ScanEvent>;
  /** Rejects with `scan-not-ended`, or with `no-report` for a failed or cancelled scan. */
  report(id: string): Promise<Report>;
  counts(): Promise<Record<ScanStatus, number>>;
  /** Whether the store answers. It never rejects. */
  ready(): Promise<boolean>;
  /** Starts running scans in child processes of this one. */
  work(options?: WorkOptions): Promise<ScanWorker>;
  /** Stops its workers at once, as `drain(0)` does, and closes the store. */
  close(): Promise<void>;
}
