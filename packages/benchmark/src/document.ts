import { createHash } from 'node:crypto';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { z } from 'zod';
import { BenchmarkError, badField, messageOf } from './error.js';

/** A file's raw content, and the name that errors call it by. */
export interface Document {
  file: string;
  content: string | Uint8Array;
}

export function digestOf({ content }: Document): string {
  return createHash('sha256').update(content).digest('hex');
}

export function parseJson({ file, content }: Document): unknown {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  try {
    return JSON.parse(legacyHookDecode(bytes));
  } catch (error) {
    const message = `${file} is not JSON: ${messageOf(error)}`;
    throw new BenchmarkError('invalid-json', message, 'Save it as plain JSON in UTF-8.');
  }
}

export function check<T>(schema: z.ZodType<T>, value: unknown, file: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  refuseNewerVersion(value, result.error, file);
  const [first, ...rest] = result.error.issues;
  const more = rest.length > 0 ? ` (and ${rest.length} more)` : '';
  const field = z.core.toDotPath(first?.path ?? []) || 'top level';
  const hint = 'Correct the field, and check that this is the file that you meant.';
  return badField(file, field, `${first?.message}${more}`, hint);
}

/** Every format that the scorer reads is at version 1. */
function refuseNewerVersion(value: unknown, { issues }: z.ZodError, file: string): void {
  if (!issues.some(({ path }) => path.join() === 'schemaVersion')) return;
  const found = z.object({ schemaVersion: z.int().min(2) }).safeParse(value).data?.schemaVersion;
  if (found === undefined) return;
  badField(
    file,
    'schemaVersion',
    `is ${found}, and this release reads up to 1`,
    'Upgrade the scorer.',
  );
}

/** Each entry is a field and its value. */
export function requireUnique(file: string, entries: [string, string][]): void {
  const seen = new Map<string, string>();
  for (const [field, value] of entries) {
    const first = seen.get(value);
    if (first) badField(file, field, `"${value}" repeats ${first}`, 'Remove or rename one.');
    seen.set(value, field);
  }
}
