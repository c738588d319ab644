import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import {
  idempotencyKeySchema,
  listQuerySchema,
  scanPageSchema,
  scanRequestSchema,
  scanSchema,
} from '@bug-hunter/scan-queue/internal';
import type { App, Context } from '../context.js';
import { jsonBody } from '../guards.js';
import { problems } from '../problem.js';
import { refuseWhileDraining } from './operations.js';
import { json, pageLimit, queryText, scanParams } from './shapes.js';

const request = scanRequestSchema.meta({ id: 'ScanRequest' });
const scan = scanSchema.extend({ request }).meta({ id: 'Scan' });
const located = { headers: z.object({ Location: z.string() }) };

const submit = createRoute({
  method: 'post',
  path: '/v1/scans',
  operationId: 'createScan',
  summary: 'Queue a scan of a Git URL or a folder',
  request: {
    headers: z.object({
      'Idempotency-Key': idempotencyKeySchema
        .optional()
        .describe('The same key and body give the same scan again.'),
    }),
    body: { ...json('What to scan.', request), required: true },
  },
  responses: {
    200: { ...json('The scan that this key made earlier.', scan), ...located },
    202: { ...json('The scan is stored, and will run.', scan), ...located },
    ...problems(
      'path-not-allowed',
      'host-not-allowed',
      'request-timeout',
      'body-too-large',
      'unsupported-media-type',
      'unknown-setting',
      'idempotency-conflict',
      'queue-full',
      'store-unavailable',
      'draining',
    ),
  },
});

const list = createRoute({
  method: 'get',
  path: '/v1/scans',
  operationId: 'listScans',
  summary: 'List scans, newest first',
  request: {
    query: listQuerySchema.extend({
      limit: pageLimit,
      source: queryText.optional().describe("A stored request's url or path."),
    }),
  },
  responses: {
    200: json('One page.', scanPageSchema.extend({ scans: z.array(scan) })),
    ...problems('store-unavailable'),
  },
});

const get = createRoute({
  method: 'get',
  path: '/v1/scans/{id}',
  operationId: 'getScan',
  summary: 'Get the status of a scan',
  request: { params: scanParams },
  responses: { 200: json('The scan.', scan), ...problems('scan-not-found', 'store-unavailable') },
});

const cancel = createRoute({
  method: 'post',
  path: '/v1/scans/{id}/cancel',
  operationId: 'cancelScan',
  summary: 'Cancel a queued or running scan',
  request: { params: scanParams },
  responses: {
    200: json('The cancelled scan.', scan),
    ...problems('scan-not-found', 'scan-ended', 'store-unavailable'),
  },
});

const retry = createRoute({
  method: 'post',
  path: '/v1/scans/{id}/retry',
  operationId: 'retryScan',
  summary: 'Queue a failed or cancelled scan again, under its id',
  request: { params: scanParams },
  responses: {
    202: json('The queued scan.', scan),
    ...problems(
      'path-not-allowed',
      'host-not-allowed',
      'scan-not-found',
      'not-retryable',
      'unknown-setting',
      'queue-full',
      'store-unavailable',
      'draining',
    ),
  },
});

const remove = createRoute({
  method: 'delete',
  path: '/v1/scans/{id}',
  operationId: 'deleteScan',
  summary: 'Delete an ended scan with its report',
  request: { params: scanParams },
  responses: {
    204: { description: 'It is gone.' },
    ...problems('scan-not-found', 'scan-not-ended', 'store-unavailable'),
  },
});

export function addScans(app: App, { queue, draining, maxBodyBytes }: Context): void {
  app.openapi({ ...submit, middleware: [jsonBody(maxBodyBytes)] }, async (c) => {
    refuseWhileDraining(draining);
    const idempotencyKey = c.req.valid('header')['Idempotency-Key'];
    const { scan, created } = await queue.submit(c.req.valid('json'), { idempotencyKey });
    c.header('Location', `/v1/scans/${scan.id}`);
    return created ? c.json(scan, 202) : c.json(scan, 200);
  });
  app.openapi(list, async (c) => c.json(await queue.list(c.req.valid('query')), 200));
  app.openapi(get, async (c) => c.json(await queue.get(c.req.valid('param').id), 200));
  app.openapi(cancel, async (c) => c.json(await queue.cancel(c.req.valid('param').id), 200));
  app.openapi(retry, async (c) => {
    refuseWhileDraining(draining);
    return c.json(await queue.retry(c.req.valid('param').id), 202);
  });
  app.openapi(remove, async (c) => {
    await queue.delete(c.req.valid('param').id);
    return c.body(null, 204);
  });
}
