import type { EntryPoint } from '../entry-point.js';
import { memoized } from '../remember.js';
import type { Mask } from './mask.js';

/** Paths identify files, so they stay as they are. */
const PATHS: ReadonlySet<string> = new Set([
  'file',
  'files',
  'path',
  'crossReferences',
  'reads',
  'through',
]);
/** A single word in these is a name or a code that programs compare, whatever secret equals it. */
const CODES =
  /^(?:severity|category|stride|cwe|verdict|status|outcome|role|kind|access|operation|tool|digest|question|lines|symbols?|fingerprint|anchor|hunters?|id|\w+Ids?)$/;

/** A copy of a JSON value with its text masked. */
export function maskFields<T>(
  value: T,
  mask: (text: string, field: string) => string,
  field: string = '',
): T {
  if (PATHS.has(field)) return value;
  if (typeof value === 'string') {
    const isCode =
      field === 'reason' ? /^[a-z-]*$/.test(value) : CODES.test(field) && /^[\w$.:-]*$/.test(value);
    // A hypothesis is named by its rule and its place.
    const isPlace = field === 'id' && /^[a-z-]+:[^\s:]+:\d+:\d+$/.test(value);
    return (isCode || isPlace ? value : mask(value, field)) as T;
  }
  if (Array.isArray(value)) return value.map((item: unknown) => maskFields(item, mask, field)) as T;
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value as Record<string, unknown>);
  // An entry point's path names no file, and a webhook's often holds a secret.
  const nameOf = (key: string): string => (field === 'entryPoints' && key === 'path' ? 'url' : key);
  return Object.fromEntries(
    fields.map(([key, item]) => [key, maskFields(item, mask, nameOf(key))]),
  ) as T;
}

/** Entry points share most of their text, so each text is masked once. */
export function maskEntryPoints(all: readonly EntryPoint[], mask: Mask): EntryPoint[] {
  const once = memoized((text: string) => mask(text));
  return all.map((one) => ({ ...maskFields(one, once, 'entryPoints'), input: one.input }));
}
