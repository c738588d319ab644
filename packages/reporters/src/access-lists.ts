import type { ChangedEntryPoint, Report } from '@bug-hunter/contracts/internal';
import { titleOf } from './entry-point-words.js';
import { clip } from './sarif-parts.js';

const MOST_LISTED: number = 10;
const MOST_TEXT: number = 200;

/** One entry point of a change. Its texts are the repository's, unescaped. */
export interface AccessRow {
  route: string;
  /** Such as `public`, or `role → user`. */
  access: string;
  place: string;
}

interface AccessList {
  title: string;
  rows: AccessRow[];
}

function rowOf(one: ChangedEntryPoint): AccessRow {
  const { access, earlier, details = [], file, line } = one;
  const level = earlier && earlier.access !== access ? `${earlier.access} → ${access}` : access;
  return {
    route: clip(titleOf(one), MOST_TEXT),
    access: clip([level, ...details].join(', '), MOST_TEXT),
    place: `${file}:${line}`,
  };
}

/** What a change does to the ways into the application, the least guarded first. */
export function accessLists({ comparison }: Report): AccessList[] {
  const all = comparison?.entryPoints ?? [];
  return [
    { title: 'Changed access', rows: all.filter(({ earlier }) => earlier).map(rowOf) },
    { title: 'New entry points', rows: all.filter(({ earlier }) => !earlier).map(rowOf) },
  ].filter(({ rows }) => rows.length > 0);
}

/** A line for each of the first rows, and one that counts the rest. */
export function cappedLines(
  rows: readonly AccessRow[],
  line: (row: AccessRow) => string,
): string[] {
  const rest = rows.length - MOST_LISTED;
  return rest > 1 ? [...rows.slice(0, MOST_LISTED).map(line), `and ${rest} more`] : rows.map(line);
}
