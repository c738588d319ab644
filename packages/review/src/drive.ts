import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { requireWholeNumbers, type Task, type TaskReply } from '@bug-hunter/contracts/internal';
import type { Review, Submission } from './api.js';
import type { RunBudget } from './budget/stored-budget.js';

export interface DriveOptions {
  /** The back end. It must end soon after `signal` aborts. A throw stops the whole review. */
  answer(task: Task, signal: AbortSignal): Promise<TaskReply>;
  /** An earlier run's answer to the task, if there is one. A valid one saves the call. */
  recall?(task: Task): unknown;
  /** Tasks at once; 1 by default. */
  concurrency?: number;
  /** Starts no further task once one has failed for good. Those under way may finish. */
  failFast?: boolean;
  /** Says how many chunks may be open, and when to start no further task. */
  budget?: Pick<RunBudget, 'chunksAtOnce' | 'stopped'>;
  signal?: AbortSignal;
  onReply?(task: Task, submission: Submission): void;
}

/** Puts the review's tasks to a back end in this process, until none is left for it. */
export async function drive(review: Review, options: DriveOptions): Promise<void> {
  const { concurrency = 1, budget } = options;
  requireWholeNumbers({ concurrency }, 1);
  const crash = new AbortController();
  const signal = AbortSignal.any([crash.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const running = new Set<Promise<void>>();
  let stoppedBy: string | undefined;

  const work = async (task: Task): Promise<void> => {
    const submission = await attempt(review, task, options, signal);
    if (submission.status === 'failed' && options.failFast) stoppedBy ??= task.chunkId;
    options.onReply?.(task, submission);
  };

  try {
    for (;;) {
      await nextTurn();
      if (signal.aborted || stoppedBy !== undefined || budget?.stopped) break;
      const next = running.size < concurrency ? review.nextTask(budget?.chunksAtOnce()) : undefined;
      if (next?.status === 'task') {
        const job: Promise<void> = work(next.task)
          .catch((error: unknown) => crash.abort(error))
          .finally(() => running.delete(job));
        running.add(job);
        continue;
      }
      const ms = next?.status === 'wait' ? next.ms : undefined;
      if (running.size === 0 && ms === undefined) break;
      await firstOf(running, ms, signal);
    }
  } catch (error) {
    crash.abort(error);
  }
  await Promise.all(running);
  signal.throwIfAborted();
  const detail =
    stoppedBy === undefined
      ? 'its task is leased to another process'
      : `the review stopped when ${stoppedBy} failed`;
  const failure = budget?.stopped ?? { reason: 'not-reached', detail };
  review.salvage(failure);
  review.abandon(failure);
}

async function attempt(
  review: Review,
  task: Task,
  options: DriveOptions,
  signal: AbortSignal,
): Promise<Submission> {
  const earlier: unknown = await options.recall?.(task);
  if (earlier !== undefined && review.reuse(task, earlier)) return { status: 'accepted' };
  const reply = await options.answer(task, signal);
  if ('answer' in reply) return review.submit(task, reply.answer);
  // Being interrupted is no fault of the task.
  signal.throwIfAborted();
  return review.fail(task, reply.failure);
}

/** Waits until a job ends, the time has passed or the signal aborts. */
function firstOf(
  jobs: Iterable<Promise<void>>,
  ms: number | undefined,
  signal: AbortSignal,
): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    const timer = ms === undefined ? undefined : setTimeout(wake, Math.min(ms, 2 ** 31 - 1));
    signal.addEventListener('abort', wake);
    void Promise.race(jobs).then(wake);
  });
}
