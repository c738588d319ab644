import type { Attempt, StoredTask, TaskFailure } from '@bug-hunter/contracts/internal';

const LONGEST_BACKOFF_MS = 5 * 60_000;

export interface RetryPolicy {
  maxRetries: number;
  backoffMs: number;
}

export function taskId(chunkId: string, role: string, subject: string | undefined): string {
  return [chunkId, role, ...(subject === undefined ? [] : [subject])].join('.');
}

export function leased(task: StoredTask, now: number, forMs: number | undefined): StoredTask {
  const attempt: Attempt = { leasedAt: now };
  if (forMs !== undefined) attempt.expiresAt = now + forMs;
  const attempts = [...task.attempts, attempt];
  return { ...task, state: 'leased', notBefore: undefined, basis: undefined, attempts };
}

function ended(task: StoredTask, end: Partial<Attempt>): Attempt[] {
  const last = task.attempts.length - 1;
  return task.attempts.map((attempt, at) => (at === last ? { ...attempt, ...end } : attempt));
}

export function answered(
  task: StoredTask,
  answer: unknown,
  outcome: 'accepted' | 'reused',
  now: number,
): StoredTask {
  return { ...task, state: 'answered', answer, attempts: ended(task, { outcome, endedAt: now }) };
}

/** Ends the last attempt without an answer. The task opens again while it has a retry left. */
export function setBack(
  task: StoredTask,
  outcome: 'rejected' | 'failed' | 'lost',
  failure: TaskFailure,
  { maxRetries, backoffMs }: RetryPolicy,
  now: number,
): StoredTask {
  const attempts = ended(task, { outcome, failure, endedAt: now });
  const rest = { ...task, attempts, answer: undefined };
  if (task.retriesUsed >= maxRetries) return { ...rest, state: 'failed' };
  const pause = Math.min(backoffMs * 2 ** Math.min(task.retriesUsed, 30), LONGEST_BACKOFF_MS);
  return { ...rest, state: 'open', retriesUsed: task.retriesUsed + 1, notBefore: now + pause };
}

/** Open at once, with all its retries. Its attempts stay on record. */
export function reopened(task: StoredTask, now: number): StoredTask {
  const attempts =
    task.state === 'leased' ? ended(task, { outcome: 'lost', endedAt: now }) : task.attempts;
  const fresh = { retriesUsed: 0, notBefore: undefined, answer: undefined };
  return { ...task, ...fresh, state: 'open', attempts };
}
