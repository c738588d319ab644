import { z } from 'zod';
import { contains } from '@bug-hunter/subprocess';
import { realFolder, realFolders } from './allowed-paths.js';
import type { ScanRequest } from './request.js';
import type { Settings } from './settings.js';

/** What the server that accepted a scan allowed it to read. */
export const permitSchema = z.object({
  allowPaths: z.array(z.string()),
  allowHosts: z.array(z.string()),
});
export type Permit = z.infer<typeof permitSchema>;

/** For an admitted request. A path gets every allowed folder, as its `.git` may lead into any. */
export async function permitFor(request: ScanRequest, settings: Settings): Promise<Permit> {
  return 'path' in request
    ? { allowPaths: await realFolders(settings.allowPaths), allowHosts: [] }
    : { allowPaths: [], allowHosts: [new URL(request.url).origin] };
}

function overlap(folders: readonly string[], others: readonly string[]): string[] {
  const under = (inner: readonly string[], outer: readonly string[]): string[] =>
    inner.filter((one) => outer.some((folder) => contains(folder, one)));
  return [...under(folders, others), ...under(others, folders)];
}

/**
 * The lists that a worker holds a scan to: what both its permit and the worker's own allow. In a
 * fleet, a worker with no lists goes by the permit alone.
 */
export async function workerLists(
  permit: Permit | undefined,
  own: Permit,
  inFleet: boolean,
): Promise<Permit> {
  if (permit === undefined) return own;
  // These were real paths, so one that now resolves elsewhere has been swapped for a link.
  const now = await Promise.all(permit.allowPaths.map(realFolder));
  const allowPaths = permit.allowPaths.filter((folder, at) => folder === now[at]);
  if (inFleet && own.allowPaths.length + own.allowHosts.length === 0) {
    return { allowPaths, allowHosts: permit.allowHosts };
  }
  const shared = overlap(allowPaths, await realFolders(own.allowPaths));
  // A URL cannot change once it is stored, so it still has the permit's host.
  return { allowPaths: shared, allowHosts: own.allowHosts };
}
