import { Queue, Worker, createPostgresBackend, type Job, type PgPool } from 'bullmq';
import { pause, within } from '../../waiting.js';
import type { Consumer, Delivery } from '../store.js';
import { closePool, inTransaction, openPool, type Database } from './database.js';

const QUEUE = 'bug-hunter-scans';
const RETRY_MS = 1000;
const CLOSE_MS = 3000;
/** BullMQ must never give a job up: only a claim can end a scan, and it counts the crashes. */
const ENDLESS = 2 ** 31 - 1;

type JobData = Omit<Delivery, 'delivery'>;

export interface Jobs {
  /** Joins the database's current transaction. */
  add(data: JobData): Promise<unknown>;
  close(): Promise<void>;
}

export async function openJobs(database: Database): Promise<Jobs> {
  const connection = {
    connect: () => database.connect(),
    end: () => database.end(),
    on: database.on.bind(database),
    query: (text: string, values?: unknown[]) => database.transact(text, values),
  } as unknown as PgPool;
  const queue = new Queue(QUEUE, { connection }, createPostgresBackend);
  // Each operation rejects for itself.
  queue.on('error', () => undefined);
  await queue.waitUntilReady();
  const options = {
    attempts: ENDLESS,
    backoff: { type: 'fixed', delay: RETRY_MS },
    removeOnComplete: true,
  };
  return { add: (data) => queue.add('scan', data, options), close: () => queue.close() };
}

export async function consumeJobs(
  url: string,
  { concurrency, leaseMs, handle, onError }: Consumer,
): Promise<{ stop(): Promise<void> }> {
  // A pool of its own, so that no burst of requests can delay the renewal of a lease.
  const pool = openPool(url, 4);
  const connection = {
    connect: () => pool.connect(),
    end: () => pool.end(),
    on: pool.on.bind(pool),
    // BullMQ repeats at once after an error that it does not know, such as a database's start-up.
    query: (text: string, values?: unknown[]) =>
      pool
        .connect()
        .then((client) => inTransaction(client, () => client.query(text, values)))
        .catch(async (error: unknown) => {
          await pause(RETRY_MS / 4);
          throw error;
        }),
  } as unknown as PgPool;
  const running = new Set<Promise<void>>();
  const process = (job: Job<JobData>): Promise<void> => {
    const handling = handle({ ...job.data, delivery: job.attemptsStarted });
    running.add(handling);
    return handling.finally(() => running.delete(handling));
  };
  const timing = { lockDuration: leaseMs, stalledInterval: Math.ceil(leaseMs / 2) };
  const worker = new Worker(
    QUEUE,
    process,
    { connection, concurrency, ...timing, maxStalledCount: ENDLESS, runRetryDelay: RETRY_MS },
    createPostgresBackend,
  );
  worker.on('error', onError).on('failed', (_, error) => onError(error));
  const stop = async (): Promise<void> => {
    const closed = worker.close();
    await Promise.allSettled(running);
    // With the database down this might never end. A job that it leaves is delivered again.
    await within(CLOSE_MS, closed);
    await closePool(pool);
  };
  try {
    await worker.waitUntilReady();
  } catch (error) {
    await stop();
    throw error;
  }
  return { stop };
}
