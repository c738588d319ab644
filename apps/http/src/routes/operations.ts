import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import type { App, Context } from '../context.js';
import { problems, refusal } from '../problem.js';
import { json } from './shapes.js';

const ok = z.object({ status: z.literal('ok') });

const health = createRoute({
  method: 'get',
  path: '/health',
  operationId: 'getHealth',
  summary: 'Whether the process is alive',
  security: [],
  responses: { 200: json('It is.', ok) },
});

const ready = createRoute({
  method: 'get',
  path: '/ready',
  operationId: 'getReadiness',
  summary: 'Whether it takes scans',
  responses: { 200: json('It does.', ok), ...problems('store-unavailable', 'draining') },
});

const metrics = createRoute({
  method: 'get',
  path: '/metrics',
  operationId: 'getMetrics',
  summary: 'Metrics for Prometheus',
  responses: {
    200: { description: 'The text format.', content: { 'text/plain': { schema: z.string() } } },
    ...problems(),
  },
});

const openApi = createRoute({
  method: 'get',
  path: '/openapi.json',
  operationId: 'getOpenApi',
  summary: 'This document',
  responses: { 200: json('OpenAPI 3.1.', z.object({ openapi: z.string() })), ...problems() },
});

export function refuseWhileDraining(draining: AbortSignal): void {
  if (!draining.aborted) return;
  throw refusal('draining', 'This server is stopping.', 'Try another, or wait for its restart.');
}

export function addHealth(app: App): void {
  app.openapi(health, (c) => c.json({ status: 'ok' as const }, 200));
}

export function addOperations(app: App, context: Context): void {
  app.openapi(ready, async (c) => {
    refuseWhileDraining(context.draining);
    if (await context.queue.ready()) return c.json({ status: 'ok' as const }, 200);
    throw refusal('store-unavailable', 'The store does not answer.', 'Check the database.');
  });
  app.openapi(metrics, async (c) => {
    const headers = { 'Content-Type': 'text/plain; version=0.0.4; charset=utf-8' };
    return c.text(await context.metrics.text(), 200, headers);
  });

  app.openAPIRegistry.registerComponent('securitySchemes', 'token', {
    type: 'http',
    scheme: 'bearer',
  });
  let document: { openapi: string } | undefined;
  app.openapi(openApi, (c) => c.json((document ??= describeApi(app, context.version)), 200));
}

function describeApi(app: App, version: string): { openapi: string } {
  const document = app.getOpenAPI31Document({
    openapi: '3.1.0',
    info: { title: 'Bug Hunter', version },
    security: [{ token: [] }],
  });
  return JSON.parse(JSON.stringify(document), (key, value: unknown) =>
    key === 'pattern' && typeof value === 'string' ? portablePattern(value) : value,
  ) as { openapi: string };
}

/** The generator leaves a regular expression's `/u` in its pattern, and few clients know `\p`. */
function portablePattern(pattern: string): string {
  return pattern.replace(/\$\/u$/, '$').replace('\\p{Cc}\\p{Cs}', '\\u0000-\\u001f\\u007f-\\u009f');
}
