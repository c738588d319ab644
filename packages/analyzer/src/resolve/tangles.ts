import type { MultiMap } from '../program/multi-map.js';

/** A long table is fed by a few full slots, however long it is. Generic plumbing has thousands. */
const MAX_FEEDERS = 32;
/** What a group of linked slots may hold in all: a table's few get thousands of tokens each. */
const GROUP_ROOM = 30_000;

/**
 * The room for each full slot, given the full slots that feed it. One at which so many others meet
 * that it may hold almost anything gets none: to follow all that would join every object to every other.
 */
export function roomsFor(
  slots: readonly number[],
  sources: MultiMap<number, number>,
  isKnownTangle: (slot: number) => boolean,
): Map<number, number> {
  const tangled = new Set<number>();
  const isTangled = (slot: number): boolean => {
    const feeders = new Set([slot]);
    for (const feeder of feeders) {
      for (const source of sources.get(feeder)) {
        if (tangled.has(source) || isKnownTangle(source)) return true;
        if (feeders.add(source).size > MAX_FEEDERS) return true;
      }
    }
    return false;
  };
  for (const slot of slots) if (isTangled(slot)) tangled.add(slot);

  const plain = slots.filter((slot) => !tangled.has(slot));
  const groups = new Map(plain.map((slot) => [slot, [slot]]));
  for (const slot of plain) {
    for (const source of sources.get(slot)) {
      const [one, other] = [groups.get(slot), groups.get(source)];
      if (!one || !other || one === other) continue;
      const [small, large] = one.length < other.length ? [one, other] : [other, one];
      for (const member of small) groups.set(member, large);
      for (const member of small) large.push(member);
    }
  }
  return new Map([...groups].map(([slot, group]) => [slot, GROUP_ROOM / group.length]));
}
