import { ENTRY_KINDS, type EntryPoint, type EntryPointRef } from './entry-point.js';
import { compareText } from './text.js';

/** `unknown` may be public, so it comes before those that are guarded. */
export const BY_EXPOSURE: readonly EntryPointRef['access'][] = [
  'public',
  'unknown',
  'user',
  'role',
];

/** How many a finding names at most: a bug in middleware has every route. */
export const MOST_ENTRY_POINTS: number = 20;

/** `ALL` is that of a route which answers any. */
export const HTTP_METHODS = [
  'GET',
  'HEAD',
  'POST',
  'PUT',
  'PATCH',
  'DELETE',
  'OPTIONS',
  'TRACE',
  'CONNECT',
  'ALL',
] as const;

function methodRank({ method }: EntryPointRef): number {
  const rank = HTTP_METHODS.findIndex((one) => one === method);
  return rank < 0 ? HTTP_METHODS.length : rank;
}

/** With the separators lowest, `/a/b` stays beside `/a` and does not follow `/a-z`. */
function sortKey({ path }: EntryPointRef): string {
  return path.replace(/[/.]/g, '\0');
}

/** The order of every list: by kind, path and method. */
export function compareEntryPoints(a: EntryPoint, b: EntryPoint): number {
  return (
    ENTRY_KINDS.indexOf(a.kind) - ENTRY_KINDS.indexOf(b.kind) ||
    compareText(sortKey(a), sortKey(b)) ||
    methodRank(a) - methodRank(b) ||
    compareText(a.method ?? '', b.method ?? '') ||
    compareText(a.handler.file, b.handler.file) ||
    a.handler.line - b.handler.line
  );
}
