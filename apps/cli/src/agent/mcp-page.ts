import { z } from 'zod';
import { harmlessJson } from '@bug-hunter/reporters/internal';

/** Hosts cut or refuse a result of about twice as many. */
export const MOST_CHARACTERS = 24_000;

export function pageInput(usual: number): {
  offset: z.ZodDefault<z.ZodInt>;
  limit: z.ZodDefault<z.ZodInt>;
} {
  const limit = z.int().min(1).max(100).default(usual);
  return {
    offset: z.int().min(0).default(0),
    limit: limit.describe('A long page has fewer: go on at nextOffset.'),
  };
}

/** As many of the items as a host will pass on, under `name`. */
export function pageOf(
  about: object,
  name: string,
  items: readonly unknown[],
  { offset, limit }: { offset: number; limit: number },
): string {
  for (let count = limit; ; count = Math.floor(count * 0.8)) {
    const end = offset + count;
    const place = { total: items.length, offset, nextOffset: end < items.length ? end : null };
    const text = harmlessJson({ ...about, ...place, [name]: items.slice(offset, end) });
    if (count === 1 || text.length <= MOST_CHARACTERS) return text;
  }
}
