import type { StoredCall } from '@bug-hunter/contracts/internal';
import { notEnded, refusal } from './errors.js';
import type { ScanRequest } from './request.js';
import { hasEnded, type Progress, type Scan, type ScanFailure, type ScanStatus } from './scan.js';
import type { Change, Delivery, Entry } from './stores/store.js';

/** How one start of a scan came out. */
export type Outcome =
  | { type: 'completed'; verdict: Scan['verdict']; findings: number; report: Uint8Array }
  | { type: 'failed'; error: ScanFailure }
  | { type: 'crashed'; detail: string }
  | { type: 'stopped' };

function moveTo(entry: Entry, status: ScanStatus, at: string, fields: Partial<Scan> = {}): Change {
  const ended = hasEnded(status);
  const cleared = { progress: undefined, error: undefined, endedAt: ended ? at : undefined };
  const lastEvent = entry.lastEvent + 1;
  return {
    entry: {
      ...entry,
      scan: { ...entry.scan, ...cleared, ...fields, status },
      lastEvent,
      ...(status === 'queued' && { round: entry.round + 1, delivery: 0 }),
      ...(ended && entry.credentials && { credentials: null }),
    },
    event: { id: lastEvent, at, type: 'status', status, error: fields.error },
  };
}

export function submitted(
  id: string,
  request: ScanRequest,
  hidden: Pick<Entry, 'key' | 'credentials' | 'permit'>,
  at: string,
): Change {
  const scan: Scan = {
    schemaVersion: 1,
    id,
    status: 'queued',
    request,
    createdAt: at,
    attempts: 0,
  };
  return moveTo({ scan, round: 0, delivery: 0, crashes: 0, lastEvent: 0, ...hidden }, 'queued', at);
}

export function cancelled(entry: Entry, at: string): Change | undefined {
  const { status } = entry.scan;
  if (status === 'cancelled') return undefined;
  if (!hasEnded(status)) return moveTo(entry, 'cancelled', at);
  throw refusal('scan-ended', `The scan has already ${status}.`, 'Delete it to remove it.');
}

export function retried(entry: Entry, at: string): Change {
  const { status } = entry.scan;
  if (status !== 'failed' && status !== 'cancelled') {
    const hint = 'Only a failed or cancelled scan can be retried. Submit a new one.';
    throw refusal('not-retryable', `The scan is ${status}.`, hint);
  }
  if (entry.credentials === null) {
    const message = "The URL's credentials were erased when the scan ended.";
    throw refusal('not-retryable', message, 'Submit it again, with a new idempotency key.');
  }
  return moveTo({ ...entry, crashes: 0 }, 'queued', at, { startedAt: undefined });
}

export function removed(entry: Entry): 'remove' {
  if (!hasEnded(entry.scan.status)) throw notEnded();
  return 'remove';
}

/** Whether this delivery is the one that is running the scan. */
export function holds(entry: Entry | undefined, { round, delivery }: Delivery): entry is Entry {
  return entry?.scan.status === 'running' && entry.round === round && entry.delivery === delivery;
}

function givenUp(entry: Entry, detail: string, at: string): Change {
  const error = {
    code: 'too-many-crashes',
    message: `None of ${entry.crashes} starts ran to its end. The last time, ${detail}.`,
    hint: "Check the workers' logs and their free memory, then retry the scan.",
  };
  return moveTo(entry, 'failed', at, { error });
}

/** Repeating a claim changes nothing, so one whose answer was lost can be sent again. */
export function claimed(
  entry: Entry,
  { round, delivery }: Delivery,
  maxAttempts: number,
  at: string,
): Change | undefined {
  const { status, attempts } = entry.scan;
  if (hasEnded(status) || round !== entry.round || delivery <= entry.delivery) return undefined;
  const lost = status === 'running';
  const next = { ...entry, delivery, crashes: entry.crashes + (lost ? 1 : 0) };
  if (lost && next.crashes >= maxAttempts) return givenUp(next, 'its worker was lost', at);
  return moveTo(next, 'running', at, { startedAt: at, attempts: attempts + 1 });
}

export function progressed(entry: Entry, progress: Progress, at: string): Change {
  const lastEvent = entry.lastEvent + 1;
  return {
    entry: { ...entry, lastEvent, scan: { ...entry.scan, progress } },
    event: { id: lastEvent, at, type: 'progress', ...progress },
  };
}

/** `calls` are all of the scan's, `call` among them. */
export function spent(entry: Entry, call: StoredCall, calls: readonly StoredCall[]): Change {
  const tokens = calls.reduce((sum, one) => sum + one.inputTokens + one.outputTokens, 0);
  const usd = calls.reduce((sum, { costUsd = NaN }) => sum + costUsd, 0);
  const costUsd = Number.isNaN(usd) ? null : Number(usd.toFixed(9));
  const spending = { calls: calls.length, tokens, costUsd };
  return { entry: { ...entry, scan: { ...entry.scan, spending } }, call };
}

export function finished(entry: Entry, outcome: Outcome, maxAttempts: number, at: string): Change {
  switch (outcome.type) {
    case 'completed': {
      const { verdict, findings, report } = outcome;
      return { ...moveTo(entry, 'completed', at, { verdict, findings }), report };
    }
    case 'failed':
      return moveTo(entry, 'failed', at, { error: outcome.error });
    case 'crashed': {
      const next = { ...entry, crashes: entry.crashes + 1 };
      if (next.crashes >= maxAttempts) return givenUp(next, outcome.detail, at);
      return moveTo(next, 'queued', at);
    }
    case 'stopped':
      return moveTo(entry, 'queued', at);
  }
}
