import { createRoute } from '@hono/zod-openapi';
import { streamSSE, type SSEStreamingApi } from 'hono/streaming';
import { z } from 'zod';
import { hasEnded, scanEventSchema } from '@bug-hunter/scan-queue/internal';
import type { App, Context } from '../context.js';
import { problems } from '../problem.js';
import { scanParams } from './shapes.js';

const STREAM_TYPE = 'text/event-stream';

const route = createRoute({
  method: 'get',
  path: '/v1/scans/{id}/events',
  operationId: 'followScan',
  summary: 'Follow a scan as server-sent events, until it ends',
  request: {
    params: scanParams,
    headers: z.object({
      'Last-Event-ID': z
        .string()
        .regex(/^\d{0,9}$/, 'must be the id of an event')
        .optional()
        .describe('Only later events are sent.'),
    }),
  },
  responses: {
    200: {
      description: 'Events named `status` or `progress`. The data of each is a ScanEvent.',
      content: { [STREAM_TYPE]: { schema: {} } },
    },
    204: { description: 'The scan has ended, and no event is left: do not connect again.' },
    ...problems('scan-not-found', 'store-unavailable'),
  },
});

export function addEvents(app: App, context: Context): void {
  app.openAPIRegistry.register('ScanEvent', scanEventSchema.meta({ id: 'ScanEvent' }));
  app.openapi(route, async (c) => {
    const { id } = c.req.valid('param');
    const after = Number(c.req.valid('header')['Last-Event-ID'] ?? 0);
    const { status } = await context.queue.get(id);
    // Nobody would ever read or close the stream of a HEAD request.
    if (c.req.method === 'HEAD') return c.body(null, 200, { 'Content-Type': STREAM_TYPE });
    const left = c.req.raw.signal;
    if (after > 0 && hasEnded(status) && !(await hasEvents(context, id, after, left))) {
      return c.body(null, 204);
    }
    // Otherwise nginx holds the events back.
    c.header('X-Accel-Buffering', 'no');
    return streamSSE(c, (stream) => relay(context, stream, id, after, left));
  });
}

async function hasEvents(
  { queue }: Context,
  id: string,
  after: number,
  signal: AbortSignal,
): Promise<boolean> {
  for await (const event of queue.events(id, { after, signal })) if (event.id > after) return true;
  return false;
}

async function relay(
  { queue, closing, metrics, keepAliveMs, log }: Context,
  stream: SSEStreamingApi,
  id: string,
  after: number,
  left: AbortSignal,
): Promise<void> {
  // AbortSignal.any would keep every past stream reachable from `closing` on Node 20.
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  stream.onAbort(stop);
  for (const signal of [closing, left]) {
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop, { signal: controller.signal });
  }
  const keepAlive = setInterval(() => void stream.write(': keep-alive\n\n'), keepAliveMs);
  metrics.streams.inc();
  try {
    for await (const event of queue.events(id, { after, signal: controller.signal })) {
      const data = JSON.stringify(event);
      await stream.writeSSE({ id: String(event.id), event: event.type, data });
    }
  } catch (error) {
    // The headers are gone. The client learns the cause when it connects again.
    log({ level: 'warn', event: 'stream-broken', scanId: id, detail: String(error) });
  } finally {
    stop();
    clearInterval(keepAlive);
    metrics.streams.dec();
  }
}
