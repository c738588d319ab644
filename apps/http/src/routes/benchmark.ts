import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { scanIdSchema } from '@bug-hunter/scan-queue/internal';
import type { App, Context } from '../context.js';
import { jsonBody } from '../guards.js';
import { problems } from '../problem.js';
import type { ScoreJob } from '../score-worker.js';
import { json } from './shapes.js';

const file = z.union([z.string(), z.looseObject({})]);

const suite = {
  manifest: z
    .string("must be the file's text, because the labels hold the digest of its bytes")
    .describe("The manifest file's exact text."),
  labels: file.describe('The labels file, as text or as an object.'),
};

const request = z.union([
  z.strictObject({ ...suite, runs: file.describe('The runs file, as text or as an object.') }),
  z.strictObject({
    ...suite,
    scans: z
      .array(z.strictObject({ caseId: z.string(), scanId: scanIdSchema }))
      .min(1)
      .max(500)
      .describe('Completed scans as the runs. A case that comes again is a repeat.'),
  }),
]);

const route = createRoute({
  method: 'post',
  path: '/v1/benchmark/score',
  operationId: 'scoreBenchmark',
  summary: 'Score runs, or stored scans, against labels',
  request: { body: { ...json('A suite and its runs.', request), required: true } },
  responses: {
    200: json(
      'The report, as `bug-hunter benchmark score` writes it.',
      z.looseObject({
        schemaVersion: z.literal(1),
        artifact: z.literal('benchmark-report'),
        ok: z.boolean().describe("Whether it passes the manifest's thresholds."),
        aggregate: z.looseObject({}),
      }),
    ),
    ...problems(
      'scan-not-found',
      'scan-not-ended',
      'no-report',
      'request-timeout',
      'body-too-large',
      'unsupported-media-type',
      'cannot-score',
      'scorer-busy',
      'store-unavailable',
    ),
  },
});

export function addBenchmark(app: App, { queue, scorer, maxBodyBytes }: Context): void {
  app.openapi({ ...route, middleware: [jsonBody(maxBodyBytes)] }, async (c) => {
    const wanted = c.req.valid('json');
    const report = await scorer.score(async (): Promise<ScoreJob> => {
      // The thread gets text, as a deeply nested object could not be copied to it.
      const job: ScoreJob = { body: await c.req.text(), scans: [] };
      for (const { caseId, scanId } of 'scans' in wanted ? wanted.scans : []) {
        job.scans.push({ caseId, report: JSON.stringify(await queue.report(scanId)) });
      }
      return job;
    });
    return c.body(report, 200, { 'Content-Type': 'application/json' }) as never;
  });
}
