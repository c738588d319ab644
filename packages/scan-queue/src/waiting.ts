import { setTimeout } from 'node:timers/promises';
import { isUnavailable } from './errors.js';

const RETRY_MS = 500;

/** An abort only cuts it short. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await setTimeout(ms, undefined, { signal }).catch(() => undefined);
}

/** Repeats `step` while the store is down, until `signal` aborts. It always tries once. */
export async function patiently<T>(step: () => Promise<T>, signal: AbortSignal): Promise<T> {
  for (;;) {
    try {
      return await step();
    } catch (error) {
      if (!isUnavailable(error) || signal.aborted) throw error;
      await pause(RETRY_MS, signal);
    }
  }
}

/** Waits for `work`, but for no longer than `ms`. False when the time ran out. */
export async function within(ms: number, work: Promise<unknown>): Promise<boolean> {
  const timer = new AbortController();
  try {
    return await Promise.race([work.then(() => true), pause(ms, timer.signal).then(() => false)]);
  } finally {
    timer.abort();
  }
}
