import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { reportSchema } from '@bug-hunter/contracts';
import { REPORT_FORMATS, renderReport, type ReportFormat } from '@bug-hunter/reporters';
import type { App, Context } from '../context.js';
import { problems } from '../problem.js';
import { finding } from './findings.js';
import { queryFlag, scanParams } from './shapes.js';

const MEDIA_TYPES: Readonly<Record<ReportFormat, string>> = {
  json: 'application/json',
  gitlab: 'application/json',
  sarif: 'application/sarif+json',
  html: 'text/html; charset=utf-8',
  markdown: 'text/markdown; charset=utf-8',
  pretty: 'text/plain; charset=utf-8',
};

const report = reportSchema.extend({ findings: z.array(finding) }).meta({ id: 'Report' });
const gitLabReport = z.array(z.looseObject({})).describe('A GitLab Code Quality report.');
const text = { schema: z.string() };

const route = createRoute({
  method: 'get',
  path: '/v1/scans/{id}/report',
  operationId: 'getReport',
  summary: 'Get the report of a completed scan',
  request: {
    params: scanParams,
    query: z.strictObject({
      format: z.enum(REPORT_FORMATS).default('json'),
      showHypotheses: queryFlag.optional().describe('Also list the undecided leads.'),
    }),
  },
  responses: {
    200: {
      description: 'The report, as `bug-hunter scan --format` writes it.',
      content: {
        'application/json': { schema: z.union([report, gitLabReport]) },
        'application/sarif+json': { schema: z.looseObject({ version: z.literal('2.1.0') }) },
        'text/html': text,
        'text/markdown': text,
        'text/plain': text,
      },
    },
    ...problems('scan-not-found', 'scan-not-ended', 'no-report', 'store-unavailable'),
  },
});

export function addReport(app: App, { queue }: Context): void {
  app.openapi(route, async (c) => {
    const { format, showHypotheses } = c.req.valid('query');
    const stored = await queue.report(c.req.valid('param').id);
    const body = renderReport(stored, format, { showHypotheses: showHypotheses === 'true' });
    return c.body(body, 200, { 'Content-Type': MEDIA_TYPES[format] });
  });
}
