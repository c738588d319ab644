import type { RowCheck } from '@bug-hunter/analyzer/internal';
import { clipCode, groupBy, matchesPattern } from '@bug-hunter/contracts/internal';
import type { Claim, EntryPoint, EntryPointRef, Ruling } from '@bug-hunter/contracts/internal';
import type { Slice } from '@bug-hunter/review/internal';
import { LEARNED_FILE, nameOf, type Entry } from './learned-file.js';

const MOST_NAMED = 3;
const DEMOTED = `${LEARNED_FILE} would end this finding, and may only demote it.`;

/** By an entry's name, the lines that its row matches. */
export type Matches = ReadonlyMap<string, RowCheck['matches']>;

/** Whether its purpose is to say that something is safe. */
export function reassures(entry: Entry): boolean {
  if (entry.list !== 'models') return entry.list === 'public';
  const { row } = entry;
  return ['sanitizer', 'guard', 'access'].includes(row.type) || 'cleans' in row;
}

const titleOf = ({ kind, method, path }: EntryPointRef): string => `${kind} ${method} ${path}`;

/** The code that a claim rests on: its trace in each file, and its entry points with their chains. */
function stretchesOf(claim: Claim, map: readonly EntryPoint[]): Slice[] {
  const steps = (claim.trace ?? []).map(({ location }) => location);
  const titles = new Set(claim.entryPoints?.map(titleOf));
  const ofRoutes = map
    .filter((one) => titles.has(titleOf(one)))
    .flatMap(({ handler, chain, check }) => [
      { file: handler.file, start: handler.line, end: handler.endLine },
      ...[...chain, ...(check ? [check] : [])].map(({ file, line }) => ({
        file,
        start: line,
        end: line,
      })),
    ]);
  const ofTrace = [...groupBy(steps, ({ file }) => file)].map(([file, here]) => ({
    file,
    start: Math.min(...here.map(({ startLine }) => startLine)),
    end: Math.max(...here.map(({ endLine }) => endLine)),
  }));
  return [...ofTrace, ...ofRoutes];
}

/**
 * The entries most likely to have ended a claim; never none, unless `entries` is empty. To be sure
 * would take an analysis for each entry, so this goes by where each one applies.
 */
export function suspectsOf(
  claim: Claim,
  entries: readonly Entry[],
  matches: Matches,
  map: readonly EntryPoint[],
): Entry[] {
  const stretches = stretchesOf(claim, map);
  const isOfAccess = claim.trace?.[0]?.role !== 'source';
  const appliesWithin = (entry: Entry, margin: number): boolean => {
    if (entry.list !== 'models') {
      const routes = isOfAccess ? (claim.entryPoints ?? []) : [];
      return routes.some((route) => matchesPattern(route, entry.pattern));
    }
    return (matches.get(nameOf(entry)) ?? []).some(({ file, line }) =>
      stretches.some(
        (one) => one.file === file && line >= one.start - margin && line <= one.end + margin,
      ),
    );
  };
  const circles = [0, Infinity].map((margin) =>
    entries.filter((one) => appliesWithin(one, margin)),
  );
  const nearest = [...circles, entries].flatMap((some) => [some.filter(reassures), [...some]]);
  return nearest.find((some) => some.length > 0) ?? [];
}

export function demotion({ ruleId, location }: Claim, suspects: readonly Entry[]): Ruling[] {
  if (ruleId === undefined || location === undefined) return [];
  const named = suspects.slice(0, MOST_NAMED).map((one) => clipCode(nameOf(one), 300));
  const more = suspects.length > MOST_NAMED ? ` and ${suspects.length - MOST_NAMED} more` : '';
  const reason = `${DEMOTED} Check its ${named.length > 1 ? 'entries' : 'entry'} ${named.join(', ')}${more}.`;
  return [{ about: { ruleId, location }, status: 'needs-review', reason }];
}

export function isDemoted({ statusReason }: { statusReason?: string | undefined }): boolean {
  return statusReason?.startsWith(DEMOTED) ?? false;
}
