import { z } from 'zod';
import { scanIdSchema } from '@bug-hunter/scan-queue/internal';

export const scanParams = z.object({ id: scanIdSchema });

export const queryText = z
  .string()
  .min(1)
  .max(4000)
  .refine((text) => !text.includes('\0'), 'must hold no NUL');

export const pageLimit = z.coerce.number().int().min(1).max(200).default(50);

/** For a list that a report holds, in which a cursor is a position. */
export const pageQuery = {
  limit: pageLimit,
  cursor: z
    .string()
    .regex(/^\d{1,9}$/, "must be a page's nextCursor")
    .optional(),
};

export const pageFields = {
  total: z.int().min(0).describe('On all pages.'),
  complete: z.boolean().describe('If false, part of the repository was not analysed.'),
  nextCursor: z.string().optional(),
};

export function pageOf<T>(
  all: readonly T[],
  limit: number,
  cursor: string = '0',
): { items: T[]; total: number; nextCursor: string | undefined } {
  const start = Number(cursor);
  const end = start + limit;
  const nextCursor = end < all.length ? String(end) : undefined;
  return { items: all.slice(start, end), total: all.length, nextCursor };
}

/** With no `place`, every file is. */
export function isAtOrUnder(file: string, place: string | undefined): boolean {
  return place === undefined || `${file}/`.startsWith(place.replace(/\/?$/, '/'));
}

export const queryFlag = z.enum(['true', 'false']);

interface Json<Schema> {
  description: string;
  content: { 'application/json': { schema: Schema } };
}

export function json<Schema extends z.ZodType>(description: string, schema: Schema): Json<Schema> {
  return { description, content: { 'application/json': { schema } } };
}
