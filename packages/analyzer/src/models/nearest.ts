const MAX_LENGTH = 200;

/** The number of characters to add, drop or replace. */
function distance(one: string, other: string): number {
  let costs = Array.from({ length: other.length + 1 }, (_, at) => at);
  for (let row = 0; row < one.length; row++) {
    const next = [row + 1];
    for (let at = 0; at < other.length; at++) {
      const replaced = (costs[at] ?? 0) + (one[row] === other[at] ? 0 : 1);
      next.push(Math.min(replaced, (costs[at + 1] ?? 0) + 1, (next[at] ?? 0) + 1));
    }
    costs = next;
  }
  return costs.at(-1) ?? 0;
}

/** The known name that a mistyped one most likely stands for, if any is near enough. */
export function nearest(name: string, known: Iterable<string>): string | undefined {
  const typed = name.slice(0, MAX_LENGTH).toLowerCase();
  let best: string | undefined;
  let least = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const candidate of known) {
    if (Math.abs(candidate.length - typed.length) >= least) continue;
    const cost = distance(typed, candidate.toLowerCase());
    if (cost < least) [best, least] = [candidate, cost];
  }
  return best;
}

/** A sentence that offers the nearest name, or else some of the known ones. */
export function suggestion(name: string, known: readonly string[], mark: string = ''): string {
  const near = nearest(name, known);
  if (near !== undefined) return `Did you mean "${mark}${near}"?`;
  const some = known.slice(0, 12).map((one) => mark + one);
  return known.length === 0 ? '' : `Known: ${some.join(', ')}${known.length > 12 ? ', …' : '.'}`;
}
