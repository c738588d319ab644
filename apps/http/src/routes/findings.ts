import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { SEVERITIES, findingSchema, type Finding } from '@bug-hunter/contracts/internal';
import { categorySchema, everyPlace, isNewFinding } from '@bug-hunter/contracts/internal';
import type { App, Context } from '../context.js';
import { problems } from '../problem.js';
import { isAtOrUnder, json, pageFields, pageOf, pageQuery } from './shapes.js';
import { queryFlag, queryText, scanParams } from './shapes.js';

export const finding = findingSchema.meta({ id: 'Finding' });

/** Findings spell it `High`, and the command line `high`. */
const LEVELS: readonly string[] = SEVERITIES.map((name) => name.toLowerCase());
const severity = z.enum([...LEVELS, ...SEVERITIES]);
const rank = (name: string): number => LEVELS.indexOf(name.toLowerCase());

const filterSchema = z.strictObject({
  severity: severity.optional(),
  minSeverity: severity.optional(),
  status: findingSchema.shape.status.optional().describe('Default: all but the dismissed.'),
  category: categorySchema.optional(),
  ruleId: queryText.optional(),
  cwe: z
    .string()
    .regex(/^CWE-[0-9]{1,6}$/, 'must be written like CWE-78')
    .optional(),
  file: queryText.optional().describe("A file or a folder, from the repository's root."),
  minConfidence: z.coerce.number().min(0).max(100).optional(),
  new: queryFlag.optional().describe('Whether the base and the baseline file lack it.'),
});
type Filter = z.infer<typeof filterSchema>;

const route = createRoute({
  method: 'get',
  path: '/v1/scans/{id}/findings',
  operationId: 'listFindings',
  summary: 'List the findings of a completed scan, most severe first',
  request: {
    params: scanParams,
    query: filterSchema.extend(pageQuery),
  },
  responses: {
    200: json(
      'One page of those that pass every filter.',
      z.object({ findings: z.array(finding), ...pageFields }),
    ),
    ...problems('scan-not-found', 'scan-not-ended', 'no-report', 'store-unavailable'),
  },
});

function passes(found: Finding, filter: Filter): boolean {
  const { status, severity, minSeverity = 'low', minConfidence = 0, file } = filter;
  return (
    (status === undefined ? found.status !== 'dismissed' : found.status === status) &&
    (severity === undefined || rank(found.severity) === rank(severity)) &&
    rank(found.severity) >= rank(minSeverity) &&
    found.confidenceScore >= minConfidence &&
    (['category', 'ruleId', 'cwe'] as const).every(
      (field) => filter[field] === undefined || filter[field] === found[field],
    ) &&
    everyPlace([found]).some((place) => isAtOrUnder(place.file, file)) &&
    (filter.new === undefined || filter.new === String(isNewFinding(found)))
  );
}

export function addFindings(app: App, { queue }: Context): void {
  app.openapi(route, async (c) => {
    const { limit, cursor, ...filter } = c.req.valid('query');
    const { findings, complete } = await queue.report(c.req.valid('param').id);
    const all = findings.filter((found) => passes(found, filter));
    const { items, total, nextCursor } = pageOf(all, limit, cursor);
    return c.json({ findings: items, total, complete, nextCursor }, 200);
  });
}
