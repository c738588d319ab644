import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { BugHunterError } from '@bug-hunter/contracts';
import { createApp } from './app.js';
import { listen } from './listener.js';
import { Metrics } from './metrics.js';
import { Scorer } from './scorer.js';
import { stopper, withQueue, type Running, type WorkerOptions } from './worker.js';

export interface ServiceOptions extends WorkerOptions {
  /** 0 takes a free one. */
  port: number;
  /** Default: 127.0.0.1. */
  host?: string;
  /** Default: a random one. */
  token?: string;
  /** Scans at once. Default: 1 with the embedded store, and 0 with a database. */
  concurrency?: number;
  /** Default: 1 MiB. */
  maxBodyBytes?: number;
  /** How often an event stream gets a comment, so that proxies keep it. Default: 15000. */
  keepAliveMs?: number;
}

export interface Service extends Running {
  url: string;
  token: string;
}

/** After the drain, streams get this long to pass on the last events of its scans. */
const LAST_EVENTS_MS: number = 1500;
const LAST_REQUESTS_MS: number = 10_000;

export async function startService(options: ServiceOptions): Promise<Service> {
  const { port, host = '127.0.0.1', token = randomBytes(32).toString('hex') } = options;
  const { maxBodyBytes = 2 ** 20, keepAliveMs = 15_000, toolVersion: version = '0' } = options;
  const { concurrency = 'database' in options.store ? 0 : 1 } = options;
  if (!/^[!-~]+$/.test(token)) {
    throw new BugHunterError('invalid-token', 'The token cannot be sent in a header.', {
      hint: 'Give BUG_HUNTER_TOKEN only ASCII characters, with no space or line break.',
    });
  }

  return withQueue(options, async (queue, log) => {
    const [draining, closing] = [new AbortController(), new AbortController()];
    setMaxListeners(0, closing.signal);
    const scorer = new Scorer();
    const app = createApp({
      ...{ queue, scorer, log, token, version, maxBodyBytes, keepAliveMs },
      metrics: new Metrics(queue),
      draining: draining.signal,
      closing: closing.signal,
    });
    const listener = await listen(app, host, port);
    const worker =
      concurrency === 0
        ? undefined
        : await queue.work({ ...options, concurrency }).catch(async (error: unknown) => {
            await listener.close(0);
            throw error;
          });
    log({ level: 'info', event: 'listening', url: listener.url, concurrency });

    const stop = stopper(worker, log, async () => {
      const lastEvents = setTimeout(() => closing.abort(), LAST_EVENTS_MS);
      await listener.close(LAST_REQUESTS_MS);
      clearTimeout(lastEvents);
      await Promise.all([scorer.close(), queue.close()]);
    });
    return {
      url: listener.url,
      token,
      stop(graceMs): Promise<void> {
        draining.abort();
        return stop(graceMs);
      },
    };
  });
}
