import { randomUUID } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { matchedRoutes } from 'hono/route';
import { scanIdSchema } from '@bug-hunter/scan-queue/internal';
import type { Context, Env } from './context.js';

const METHODS: readonly string[] = ['GET', 'HEAD', 'POST', 'DELETE'];

/** Logs and times each request. Its path and query are left out, as they may hold anything. */
export function observe({ log, metrics }: Context): MiddlewareHandler<Env> {
  return async (c, next): Promise<void> => {
    const started = performance.now();
    const request = randomUUID();
    c.set('requestId', request);
    await next();
    const elapsed = performance.now() - started;
    const route = matchedRoutes(c).find(({ path }) => path !== '/*')?.path ?? 'unknown';
    const method = METHODS.includes(c.req.method) ? c.req.method : 'OTHER';
    const { status } = c.res;
    c.res.headers.set('X-Request-Id', request);
    metrics.requests.observe({ method, route, status }, elapsed / 1000);
    log({
      level: status >= 500 ? 'warn' : 'info',
      event: 'request',
      request,
      method,
      route,
      scanId: scanIdSchema.safeParse(c.req.path.split('/')[3]).data,
      status,
      code: c.get('problemCode'),
      durationMs: Math.round(elapsed * 10) / 10,
    });
  };
}
