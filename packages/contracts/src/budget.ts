import type { Task, TaskFailure } from './task.js';
import type { TokenUsage } from './usage.js';

/** One request to a provider: each step of a tool loop and each retry is one. */
export interface CallRequest {
  task: Pick<Task, 'id' | 'attempt' | 'role'>;
  /** `PROVIDER/NAME`, as the user gave it. */
  model: string;
  /** All that is sent, such as the JSON of the system text, messages, tools and answer schema. */
  input: string;
  /** The limit that the request itself carries. It must include reasoning. */
  maxOutputTokens: number;
  /** A lower limit that will do when a cap has no room for that one. */
  leastOutputTokens?: number | undefined;
}

/** End it with one of these. Only the first counts. */
export interface Reservation {
  /** The limit that was granted, which the request must carry. Absent: the one that it asked for. */
  readonly maxOutputTokens?: number;
  /** The provider answered, however badly. Without both totals the worst case stays charged. */
  settle(usage: { [K in keyof TokenUsage]?: number | undefined }): void;
  /** The provider certainly billed nothing: it turned the request down, or was never reached. */
  release(): void;
  /** A timeout, an abort or a broken connection. The worst case stays charged. */
  lose(): void;
}

export interface Budget {
  /**
   * Stores the call's worst case before it is sent. One that does not fit waits for the calls in
   * flight. If it then gets a `failure`, send nothing and give that as the task's reply.
   */
  reserve(
    request: CallRequest,
    signal?: AbortSignal,
  ): Promise<Reservation | { failure: TaskFailure }>;
}
