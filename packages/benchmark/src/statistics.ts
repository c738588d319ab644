/** Null means "not measured". */
export type Measure = number | null;

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function known(values: readonly Measure[]): number[] {
  return values.filter((value) => value !== null);
}

/** Null unless every value was measured: a part would pass for the whole. */
export function total(values: readonly Measure[]): Measure {
  return values.includes(null) ? null : sum(known(values));
}

export function ratio(part: Measure, whole: Measure): Measure {
  return part === null || !whole ? null : part / whole;
}

export function mean(values: readonly Measure[]): Measure {
  return ratio(sum(known(values)), known(values).length);
}

export function percentile(values: readonly Measure[], share: number): Measure {
  const sorted = known(values).sort((a, b) => a - b);
  const position = (sorted.length - 1) * share;
  const [low, high] = [sorted[Math.floor(position)], sorted[Math.ceil(position)]];
  return low === undefined || high === undefined ? null : low + (high - low) * (position % 1);
}

export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
