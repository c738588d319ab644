import { canonicalJson, compareText } from '@bug-hunter/contracts/internal';

/** The distinct values, in an order that does not depend on the order given. */
export function distinct<T>(values: readonly T[]): T[] {
  const byText = new Map(values.map((value) => [canonicalJson(value), value]));
  return [...byText].sort(([a], [b]) => compareText(a, b)).map(([, value]) => value);
}
