import { bySize, groupBy, maskSecrets, type Gap } from '@bug-hunter/contracts/internal';
import type { BlindSpot, PastedRow } from '../reach/causes.js';
import type { Locator } from './locator.js';

const MAX_PLACES = 50;

/**
 * Any of them closes the gap, but a mark would leave the input unfollowed. A flow does not stand in
 * for a source, since a request is not input itself.
 */
function rowsOf(spots: readonly BlindSpot[]): PastedRow[] {
  const all = spots.flatMap(({ cause }) => cause.rows);
  const following = all.filter(({ type }) => type !== 'mark');
  const followed = new Set(following.map(({ route }) => route));
  // A cause that is a whole package needs a row for each of its functions.
  const isApart = ({ route }: PastedRow): boolean =>
    !followed.has(route) && route !== spots[0]?.cause.subject;
  const rows = following.length > 0 ? [...following, ...all.filter(isApart)] : all;
  return [...new Map(rows.map((row) => [JSON.stringify(row), row])).values()];
}

/** One gap for each cause, the largest first. `byEntryPoint` has the spots that each one reaches. */
export function blindGaps(
  spots: readonly BlindSpot[],
  byEntryPoint: readonly (readonly BlindSpot[])[],
  { locator, language }: { locator: Locator; language: string },
): Gap[] {
  const keyOf = ({ cause }: BlindSpot): string => `${cause.reason} ${cause.subject}`;
  const reaching = new Map<string, number>();
  for (const reached of byEntryPoint) {
    for (const key of new Set(reached.map(keyOf))) reaching.set(key, (reaching.get(key) ?? 0) + 1);
  }
  const gaps = [...groupBy(spots, keyOf)].flatMap(([key, group]): Gap[] => {
    const lines = group
      .toSorted((a, b) => a.node - b.node)
      .map(({ node }) => ({ file: locator.file(node), line: locator.locate(node).startLine }));
    const places = [...new Map(lines.map((one) => [`${one.file}:${one.line}`, one])).values()];
    const [first] = places;
    const cause = group[0]?.cause;
    if (!first || !cause) return [];
    return [
      {
        ...first,
        reason: cause.reason,
        detail: maskSecrets(cause.detail),
        cause: {
          subject: maskSecrets(cause.subject),
          count: places.length,
          entryPoints: reaching.get(key) ?? 0,
          places: places.slice(0, MAX_PLACES),
          rows: rowsOf(group).map((row) => ({
            ...row,
            route: maskSecrets(row.route),
            ...(language !== 'javascript' && { language }),
          })),
        },
      },
    ];
  });
  return gaps.sort(bySize);
}
