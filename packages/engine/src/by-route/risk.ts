import type { OutlinedRoute } from '@bug-hunter/analyzer/internal';
import { groupBy, type EntryPoint } from '@bug-hunter/contracts/internal';

const EXPOSURE: Readonly<Record<EntryPoint['access'], number>> = {
  public: 3,
  unknown: 3,
  user: 2,
  role: 1,
};
/** What starts the paths of a whole application, and so names no resource. */
const OF_ALL = /^(?:api|rest|v\d+|Query|Mutation|\W*)$/;

/** Who may call it, times what it does. `doubts` counts the analyzer's findings and leads in its handler. */
function riskOf({ kind, access, sinks, records = [], stores }: EntryPoint, doubts: number): number {
  const deeds =
    1 +
    4 * Math.min(doubts, 2) +
    3 * Math.min(sinks.filter(({ reachedByInput }) => reachedByInput).length, 2) +
    3 * Number(records.some(({ input, tie }) => input !== undefined && !tie)) +
    2 * Number(stores.some(({ operation }) => operation === 'write'));
  return deeds * (kind === 'job' ? 1 : EXPOSURE[access]);
}

/** The names in its path before the first parameter, two at most. */
function resourceOf({ kind, path }: EntryPoint): string {
  const [named = ''] = path.split('{');
  const parts = named.split(kind === 'http' ? '/' : '.').filter((part) => !OF_ALL.test(part));
  return [kind, ...parts.slice(0, kind === 'http' ? 2 : 1)].join(' ');
}

/** The files that hold handlers, riskiest first, and those of one resource together. `files` breaks ties. */
export function byRisk(
  files: readonly string[],
  routes: ReadonlyMap<string, readonly OutlinedRoute[]>,
  doubts: (entryPoint: EntryPoint) => number,
): string[] {
  const rated = files.flatMap((file) => {
    const [riskiest] = (routes.get(file) ?? [])
      .map(({ entryPoint: one }) => ({ risk: riskOf(one, doubts(one)), resource: resourceOf(one) }))
      .sort((a, b) => b.risk - a.risk);
    return riskiest ? { file, ...riskiest } : [];
  });
  rated.sort((a, b) => b.risk - a.risk);
  return [...groupBy(rated, ({ resource }) => resource).values()].flat().map(({ file }) => file);
}
