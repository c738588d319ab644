/** A long table is fed by a few full slots, however long it is. Generic plumbing has thousands. */
const MAX_FEEDERS = 32;

/**
 * The full slots at which so many others meet that they may hold almost anything. Following all that
 * they hold would join every object of the program to every other.
 */
export function findTangled(
  slots: readonly number[],
  fullSources: (slot: number) => readonly number[],
  isKnown: (slot: number) => boolean,
): Set<number> {
  const sources = new Map(slots.map((slot) => [slot, fullSources(slot)]));
  const tangled = new Set<number>();
  const isTangled = (slot: number): boolean => {
    const feeders = new Set([slot]);
    for (const feeder of feeders) {
      for (const source of sources.get(feeder) ?? []) {
        if (tangled.has(source) || isKnown(source)) return true;
        if (feeders.add(source).size > MAX_FEEDERS) return true;
      }
    }
    return false;
  };
  for (const slot of slots) if (isTangled(slot)) tangled.add(slot);
  return tangled;
}
