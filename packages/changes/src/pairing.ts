import { groupBy } from '@bug-hunter/contracts/internal';

/** An item with no key takes no part in that round. */
export type Key<T> = (item: T) => string | undefined;

/** Pairs items one to one, a round for each key: what a strict key has paired, no loose one takes. */
export function pairUp<T extends object>(
  earlier: readonly T[],
  later: readonly T[],
  keys: readonly Key<T>[],
): Map<T, T> {
  const pairs = new Map<T, T>();
  const taken = new Set<T>();
  for (const key of keys) {
    const free = groupBy(earlier.filter((item) => !taken.has(item)).reverse(), key);
    free.delete(undefined);
    for (const item of later) {
      const partner = pairs.has(item) ? undefined : free.get(key(item))?.pop();
      if (partner === undefined) continue;
      pairs.set(item, partner);
      taken.add(partner);
    }
  }
  return pairs;
}
