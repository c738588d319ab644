import type { OpenAPIHono } from '@hono/zod-openapi';
import type { ScanQueue } from '@bug-hunter/scan-queue';
import type { Log } from './log.js';
import type { Metrics } from './metrics.js';
import type { ProblemCode } from './problem.js';
import type { Scorer } from './scorer.js';

/** What the routes of one service share. */
export interface Context {
  queue: ScanQueue;
  scorer: Scorer;
  metrics: Metrics;
  log: Log;
  token: string;
  version: string;
  maxBodyBytes: number;
  keepAliveMs: number;
  /** Aborted when the service starts to stop: it takes no more scans. */
  draining: AbortSignal;
  /** Aborted when the event streams have to end. */
  closing: AbortSignal;
}

export interface Env {
  Variables: { requestId: string; problemCode?: ProblemCode };
}

export type App = OpenAPIHono<Env>;
