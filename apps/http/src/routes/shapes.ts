import { z } from 'zod';
import { scanIdSchema } from '@bug-hunter/scan-queue/internal';

export const scanParams = z.object({ id: scanIdSchema });

export const queryText = z
  .string()
  .min(1)
  .max(4000)
  .refine((text) => !text.includes('\0'), 'must hold no NUL');

export const pageLimit = z.coerce.number().int().min(1).max(200).default(50);

export const queryFlag = z.enum(['true', 'false']);

interface Json<Schema> {
  description: string;
  content: { 'application/json': { schema: Schema } };
}

export function json<Schema extends z.ZodType>(description: string, schema: Schema): Json<Schema> {
  return { description, content: { 'application/json': { schema } } };
}
