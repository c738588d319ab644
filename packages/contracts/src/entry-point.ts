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
  handler: z.object({ ...place, endLine: place.line, name: z.string().optional() }),
  /** Its middleware, guards and decorators, in the order in which they run. */
  chain: z.array(z.object({ name: z.string(), ...place })),
  /** What decides `access`: the check that refuses others, or what could not be read. */
  check: z.object({ ...place, code: z.string(), note: z.string() }).optional(),
  /** What its code reads of a request or a message. Without a `name`, it takes all of the channel. */
  inputs: z.array(z.object({ channel: z.string(), name: z.string().optional() })),
  /** The tables, collections, cache keys and queues that it reaches, each at its first use. */
  stores: z.array(z.object({ store: z.string(), operation: z.enum(['read', 'write']), ...place })),
  /** The rights that its checks ask of the caller, by the names that the code gives them. */
  rights: z.array(z.object({ name: z.string(), ...place })).optional(),
  /** Its uses of stores that pick records, and whether those must be the caller's. */
  records: z
    .array(
      z.object({
        store: z.string(),
        operation: z.enum(['read', 'write']),
        ...place,
        /** The input that picks them. */
        input: z.string().optional(),
        /** The filter or the check that keeps them to those of the caller or its tenant. */
        tie: z.object({ ...place, code: z.string() }).optional(),
      }),
    )
    .optional(),
  /** The dangerous calls that it reaches. `reachedByInput` heeds no check, so it is no finding. */
  sinks: z.array(
    z.object({ kind: z.string(), code: z.string(), ...place, reachedByInput: z.boolean() }),
  ),
  /**
   * `followed`: to its end everywhere. `partly`: some of it reaches a gap. `lost`: the handler or
   * its request could not be read. `none`: it takes no input.
   */
  input: z.enum(['followed', 'partly', 'lost', 'none']),
});
export type EntryPoint = z.infer<typeof entryPointSchema>;
