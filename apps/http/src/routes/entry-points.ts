import { createRoute } from '@hono/zod-openapi';
import { z } from 'zod';
import { entryPointSchema, entryPointsOf } from '@bug-hunter/contracts/internal';
import { entryPointFilterSchema, passesFilter } from '@bug-hunter/contracts/internal';
import type { App, Context } from '../context.js';
import { problems, refusal } from '../problem.js';
import { isAtOrUnder, json, pageFields, pageOf, pageQuery } from './shapes.js';
import { queryText, scanParams } from './shapes.js';

const { access, kind, method, path, input } = entryPointFilterSchema.shape;

/** A parameter that is given once arrives as a string, and otherwise as a list. */
function several<List extends z.ZodType>(
  list: z.ZodOptional<List>,
  split: (text: string) => string[] = (text) => text.split(','),
): z.ZodOptional<z.ZodPreprocess<List>> {
  const values = z.preprocess(
    (given) => given && [given].flat().map(String).flatMap(split),
    list.unwrap(),
  );
  return list.description ? values.optional().describe(list.description) : values.optional();
}

const route = createRoute({
  method: 'get',
  path: '/v1/scans/{id}/routes',
  operationId: 'listRoutes',
  summary: 'List the entry points of a completed scan, and who may call each',
  request: {
    params: scanParams,
    query: z.strictObject({
      access: several(access),
      kind: several(kind),
      method: several(method, (text) => text.toUpperCase().split(',')),
      path: several(path, (text) => [text]),
      input: several(input),
      file: queryText
        .optional()
        .describe("The handler's file or folder, from the repository's root."),
      ...pageQuery,
    }),
  },
  responses: {
    200: json(
      'One page of those that pass every filter, by kind, path and method.',
      z.object({
        entryPoints: z.array(entryPointSchema.meta({ id: 'EntryPoint' })),
        ...pageFields,
      }),
    ),
    ...problems('scan-not-found', 'scan-not-ended', 'no-report', 'no-map', 'store-unavailable'),
  },
});

export function addEntryPoints(app: App, { queue }: Context): void {
  app.openapi(route, async (c) => {
    const { limit, cursor, file, ...filter } = c.req.valid('query');
    const report = await queue.report(c.req.valid('param').id);
    const mapped = entryPointsOf(report);
    if (mapped === undefined) {
      const message = `This scan's report, of version ${report.tool.version}, has no entry points.`;
      throw refusal('no-map', message, 'Submit the scan again.');
    }
    const all = mapped.filter(
      (one) => passesFilter(one, filter) && isAtOrUnder(one.handler.file, file),
    );
    const { items, total, nextCursor } = pageOf(all, limit, cursor);
    return c.json({ entryPoints: items, total, complete: report.complete, nextCursor }, 200);
  });
}
