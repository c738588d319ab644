import { z } from 'zod';
import { fileCoverageSchema, gapSchema } from './coverage.js';
import { entryPointSchema } from './entry-point.js';

/** What `bug-hunter routes` gives. It is the same for the same input. */
export const routeListSchema = z.object({
  schemaVersion: z.literal(1),
  artifact: z.literal('bug-hunter-routes'),
  /** The paths that were asked for, relative to the root; `.` is the whole repository. */
  targets: z.array(z.string()),
  /** False when a file failed or could not be analysed, or most lines were not. */
  complete: z.boolean(),
  incompleteReasons: z.array(z.string()),
  /** How many entry points there are before any filter. */
  total: z.number().int().min(0),
  /** By kind, path and method. */
  entryPoints: z.array(entryPointSchema),
  /** The source files that failed or were not analysed. Their entry points are not listed. */
  unread: z.array(fileCoverageSchema),
  gaps: z.array(gapSchema),
});
export type RouteList = z.infer<typeof routeListSchema>;
