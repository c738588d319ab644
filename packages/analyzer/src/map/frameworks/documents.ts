import { parse } from 'yaml';
import { z } from 'zod';

const LENIENT = { logLevel: 'error', uniqueKeys: false, prettyErrors: false } as const;

/** A YAML or JSON file that holds `sign`, if it has this shape. */
export function readDocument<T>(source: string, sign: RegExp, schema: z.ZodType<T>): T | undefined {
  try {
    return sign.test(source) ? schema.parse(parse(source, LENIENT)) : undefined;
  } catch {
    // A file that only looks like one wires nothing up.
    return undefined;
  }
}
