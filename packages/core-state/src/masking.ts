import { maskSecrets } from '@bug-hunter/contracts/internal';

/** Paths identify files, so they stay as they are. */
const PATH_FIELDS: ReadonlySet<string> = new Set(['file', 'path', 'crossReferences', 'reads']);

/** A copy of a JSON value with its text masked. */
export function masked<T>(value: T): T {
  if (typeof value === 'string') return maskSecrets(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => masked(item)) as T;
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value as Record<string, unknown>);
  return Object.fromEntries(
    fields.map(([key, item]) => [key, PATH_FIELDS.has(key) ? item : masked(item)]),
  ) as T;
}
