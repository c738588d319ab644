import { z } from 'zod';
import { HTTP_METHODS } from './entry-point-order.js';
import { consistsOf, withPlainParameters } from './entry-point-path.js';
import { entryPointSchema, type EntryPoint } from './entry-point.js';

const { access, kind, input } = entryPointSchema.shape;

/** An entry point passes when it has one of the values of each list that is not empty. */
export const entryPointFilterSchema = z.strictObject({
  access: z.array(access).optional(),
  kind: z.array(kind).optional(),
  method: z.array(z.enum(HTTP_METHODS)).optional().describe('A route for ALL has every method.'),
  path: z
    .array(z.string().min(1).max(1000))
    .optional()
    .describe('A part of its path or name, in any case. * stands for any text.'),
  input: z.array(input).optional().describe('How far its input was followed.'),
});
export type EntryPointFilter = z.infer<typeof entryPointFilterSchema>;

function hasPart(path: string, pattern: string): boolean {
  return [pattern, withPlainParameters(pattern)].some((spelling) =>
    consistsOf(path.toLowerCase(), `*${spelling.toLowerCase()}*`.split('*')),
  );
}

export function passesFilter(one: EntryPoint, filter: EntryPointFilter): boolean {
  const has = <T>(wanted: readonly T[] = [], test: (value: T) => boolean): boolean =>
    wanted.length === 0 || wanted.some(test);
  return (
    has(filter.access, (value) => value === one.access) &&
    has(filter.kind, (value) => value === one.kind) &&
    has(filter.method, (value) => value === one.method || one.method === 'ALL') &&
    has(filter.path, (value) => hasPart(one.path, value)) &&
    has(filter.input, (value) => value === one.input)
  );
}
