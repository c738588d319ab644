import { z } from 'zod';
import type { EntryPoint, RouteList } from '@bug-hunter/contracts';
import { entryPointFilterSchema } from '@bug-hunter/contracts/internal';
import type { Survey } from '@bug-hunter/engine';
import { accessCounts, whyEmpty } from '@bug-hunter/reporters/internal';
import { pageInput, pageOf } from './mcp-page.js';

/** With this many in each of its four lists, one entry point still fits a page. */
const MOST_LISTED = 30;

export const routesInput = entryPointFilterSchema.extend({
  details: z
    .boolean()
    .optional()
    .describe('Also its middleware in order, access check, inputs, stores and dangerous calls.'),
  ...pageInput(50),
});

function brief({ kind, method, path, access, handler, input }: EntryPoint): object {
  return { kind, method, path, access, handler, input };
}

function detailed(one: EntryPoint): object {
  const reached = one.sinks.toSorted((a, b) => Number(b.reachedByInput) - Number(a.reachedByInput));
  const { chain, inputs, stores, rights = [], records = [] } = one;
  const long = Object.entries({ chain, inputs, rights, stores, records, sinks: reached }).filter(
    ([, list]) => list.length > MOST_LISTED,
  );
  if (long.length === 0) return one;
  return {
    ...one,
    ...Object.fromEntries(long.map(([name, list]) => [name, list.slice(0, MOST_LISTED)])),
    leftOut: Object.fromEntries(long.map(([name, list]) => [name, list.length - MOST_LISTED])),
  };
}

/** One page of the entry points that pass the filters, with how far the map can be trusted. */
export function listRoutes(
  { artifact: list, notices }: Survey<RouteList>,
  { details, offset, limit }: Pick<z.output<typeof routesInput>, 'details' | 'offset' | 'limit'>,
): string {
  const { complete, incompleteReasons, entryPoints, unread, gaps } = list;
  const about = {
    ...{ complete, incompleteReasons, unreadFiles: unread.length, gaps: gaps.length },
    notes: [
      ...(entryPoints.length === 0 ? [whyEmpty(list)] : []),
      ...notices.slice(0, MOST_LISTED),
    ],
    access: Object.fromEntries(accessCounts(entryPoints)),
  };
  const items = entryPoints.map(details ? detailed : brief);
  return pageOf(about, 'entryPoints', items, { offset, limit });
}
