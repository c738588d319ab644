import { setMaxListeners } from 'node:events';
import { tmpdir } from 'node:os';
import { z } from 'zod';
import { validateInput } from '@bug-hunter/contracts';
import type { ScanWorker, WorkOptions } from '../api.js';
import { failureOf } from '../errors.js';
import { Attempt, type Context } from './attempt.js';
import { workerEnvironment } from './scan-job.js';
import { makeScratch, removeScratch, sweepScratch } from './scratch.js';

/** While the database is down, the same error comes several times a second. */
const REPEAT_MS = 10_000;
const MAX_TIMER_MS = 2 ** 31 - 1;

const pacingSchema = z.object({
  concurrency: z.int().min(1).max(256).default(1),
  leaseMs: z.int().min(200).max(MAX_TIMER_MS).default(30_000),
});

function errorLogger({ log, time }: Context): (error: unknown) => void {
  let last = { detail: '', at: 0 };
  return (error) => {
    const next = { detail: failureOf(error).message, at: Date.parse(time()) };
    if (next.detail === last.detail && next.at - last.at < REPEAT_MS) return;
    last = next;
    log({ level: 'error', event: 'queue-error', detail: next.detail });
  };
}

export async function startWork(context: Context, options: WorkOptions): Promise<ScanWorker> {
  const { store, settings } = context;
  const { env = {}, workDir = tmpdir() } = options;
  const source = { name: "The worker's set-up", code: 'invalid-option' };
  const pacing = validateInput(options, pacingSchema, source);
  // A worker that could run no scan must fail now, before it takes the queue's scans one by one.
  for (const name of Object.keys(settings.workers)) workerEnvironment(name, settings, env);
  await removeScratch(await makeScratch(workDir));
  await sweepScratch(workDir);

  const leaving = new AbortController();
  setMaxListeners(0, leaving.signal);
  const running = new Set<Promise<void>>();
  let drained: Promise<void> | undefined;
  const consumer = await store.consume({
    ...pacing,
    onError: errorLogger(context),
    async handle(delivery) {
      if (drained) throw new Error('A scan arrived while the worker drained, and was handed back.');
      const attempt = new Attempt(delivery, context, { ...options, workDir }, leaving.signal).run();
      running.add(attempt);
      await attempt.finally(() => running.delete(attempt));
    },
  });
  return {
    get active() {
      return running.size;
    },
    async drain(graceMs = Infinity) {
      drained ??= consumer.stop().then(() => sweepScratch(workDir));
      const timer = setTimeout(() => leaving.abort(), Math.min(graceMs, MAX_TIMER_MS));
      await drained.finally(() => clearTimeout(timer));
    },
  };
}
