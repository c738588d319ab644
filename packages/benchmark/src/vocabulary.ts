import { posix } from 'node:path';
import { z } from 'zod';

/** The index is the rank, and 2 to its power is the weight. */
export const SEVERITIES = ['Low', 'Medium', 'High', 'Critical'] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface LineRange {
  start: number;
  end: number;
}

export const nameSchema = z.string().regex(/\S/, 'must not be blank');
export const linesSchema = z.union([z.string(), z.int().min(1)]);
export const cweSchema = z.string().regex(/^CWE-\d+$/i, 'must look like CWE-79');

export function rankOf(severity: string | undefined): number | undefined {
  const rank = SEVERITIES.findIndex((name) => name.toLowerCase() === severity?.toLowerCase());
  return rank < 0 ? undefined : rank;
}

export function normalPath(path: string): string {
  return posix.normalize(path.replaceAll('\\', '/'));
}

/** The first two integers, in either order; one integer is one line. */
export function rangeOf(lines: string | number | undefined): LineRange | undefined {
  const numbers = (String(lines).match(/\d+/g) ?? []).slice(0, 2).map(Number);
  if (numbers.length === 0) return undefined;
  return { start: Math.min(...numbers), end: Math.max(...numbers) };
}

/** Every CWE that the texts name, once each and without leading zeros. */
export function cwesIn(texts: readonly (string | undefined)[]): string[] {
  const found = [...texts.join(' ').matchAll(/\bcwe-(\d+)/gi)];
  return [...new Set(found.map(([, digits]) => `CWE-${Number(digits)}`))];
}

/** Lower-case words with one space around each, so that `includes` can respect word edges. */
export function wordsOf(text: string): string {
  return ` ${(text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ')} `;
}
