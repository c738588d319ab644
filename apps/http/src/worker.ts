import { openScanQueue, type QueueOptions, type ScanQueue } from '@bug-hunter/scan-queue';
import type { ScanWorker, WorkOptions } from '@bug-hunter/scan-queue/internal';
import { createLog, type Log, type LogOptions } from './log.js';

export interface WorkerOptions extends Omit<QueueOptions, 'log'>, WorkOptions, LogOptions {}

export interface Running {
  /**
   * Takes no more scans, waits for the running ones, and closes. After `graceMs` (by default,
   * never) they are queued again instead. A second call may shorten the wait.
   */
  stop(graceMs?: number): Promise<void>;
}

/** Opens the queue for `start`, and closes it again if that fails. */
export async function withQueue<T>(
  options: WorkerOptions,
  start: (queue: ScanQueue, log: Log) => Promise<T>,
): Promise<T> {
  const { store, settings, secret, now } = options;
  const log = createLog(options);
  const queue = await openScanQueue({ store, settings, secret, now, log });
  try {
    return await start(queue, log);
  } catch (error) {
    await queue.close();
    throw error;
  }
}

/** A `stop` that drains the worker, and then calls `close` once. */
export function stopper(
  worker: ScanWorker | undefined,
  log: Log,
  close: () => Promise<void>,
): Running['stop'] {
  let closed: Promise<void> | undefined;
  return async (graceMs): Promise<void> => {
    if (!closed) log({ level: 'info', event: 'draining', running: worker?.active ?? 0, graceMs });
    await worker?.drain(graceMs);
    await (closed ??= close().then(() => log({ level: 'info', event: 'stopped' })));
  };
}

/** Runs the scans of a shared database, and listens on no port. */
export async function startWorker(options: WorkerOptions): Promise<Running> {
  return withQueue(options, async (queue, log) => {
    const worker = await queue.work(options);
    log({ level: 'info', event: 'working', concurrency: options.concurrency ?? 1 });
    return { stop: stopper(worker, log, () => queue.close()) };
  });
}
