import type { Task, TaskFailure } from '@bug-hunter/contracts/internal';

export interface ReviewOptions {
  /** The name that the findings and the coverage carry; `worker` by default. */
  hunter?: string;
  /** Further attempts after the first; 1 by default. */
  maxRetries?: number;
  /** The pause before the first retry, 1000 by default. It doubles, up to five minutes. */
  backoffMs?: number;
  /** A lease that is not answered in this time counts as a failed attempt. No limit by default. */
  leaseMs?: number;
  /** Milliseconds since the epoch. */
  now?: () => number;
}

export type Lease = Pick<Task, 'id' | 'attempt'>;

export type Next =
  | { status: 'task'; task: Task }
  /** What is left is leased or backing off. Without `ms`, only a reply can change that. */
  | { status: 'wait'; ms?: number }
  /** Every chunk is committed or has failed. */
  | { status: 'done' };

export interface Submission {
  /** `retry`: the task is open again. `failed`: so has its chunk. `stale`: the lease was over. */
  status: 'accepted' | 'retry' | 'failed' | 'stale';
  failure?: TaskFailure;
}

/** All of its state is in the ledger, so each call may come from another process. */
export interface Review {
  /**
   * Leases the first open task of the riskiest chunk, once that chunk's hashes are checked. Only
   * the first `chunksAtOnce` unfinished chunks are considered, and only tasks of these `roles`.
   */
  nextTask(chunksAtOnce?: number, roles?: readonly string[]): Next;
  /** Validates and stores an answer. The first reply to a lease counts; a repeat changes nothing. */
  submit(lease: Lease, answer: unknown): Submission;
  /** Offers an earlier run's answer to the same checks. If it fails them, the lease is still held. */
  reuse(lease: Lease, answer: unknown): boolean;
  /** Ends a lease that brought no answer. */
  fail(lease: Lease, failure: TaskFailure): Submission;
  /** For a resume: takes back every lease, and gives failed tasks their retries again. */
  requeue(): void;
  /** Fails the chunks that are neither committed nor failed, so that none passes for reviewed. */
  abandon(failure: TaskFailure): void;
  /** Fails each half-reviewed chunk, but reports its claims so far until a resume finishes it. */
  salvage(failure: TaskFailure): void;
}
