import { z } from 'zod';

export const ENTRY_KINDS = ['http', 'rpc', 'graphql', 'socket', 'job', 'tool', 'action'] as const;
/** `unknown` is neither safe nor public. */
export const ACCESS_LEVELS = ['public', 'user', 'role', 'unknown'] as const;

const place = { file: z.string(), line: z.number().int().min(1) };

/** What names an entry point, and who may call it. */
export const entryPointRefSchema = z.object({
  kind: z.enum(ENTRY_KINDS),
  /** For `http`. `ALL` is any method. */
  method: z.string().optional(),
  /** Whole, with `{name}` for a parameter and `…` for a part that is not known. Else its name. */
  path: z.string(),
  access: z.enum(ACCESS_LEVELS),
});
export type EntryPointRef = z.infer<typeof entryPointRefSchema>;

/** A way into the application. */
export const entryPointSchema = entryPointRefSchema.extend({
  handler: z.object({ ...place, name: z.string().optional() }),
  /** Its middleware, guards and decorators, in the order in which they run. */
  chain: z.array(z.object({ name: z.string(), ...place })),
  /** What decides `access`: the check that refuses others, or what could not be read. */
  check: z.object({ ...place, code: z.string(), note: z.string() }).optional(),
});
export type EntryPoint = z.infer<typeof entryPointSchema>;
