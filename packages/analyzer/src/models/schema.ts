import { ENTRY_KINDS } from '@bug-hunter/contracts/internal';
import { z } from 'zod';
import { suggestion } from './nearest.js';
import { parseFlow, parsePosition, parseSelector } from './selector.js';

/** What a sink does with text, and so which rule watches it. */
export const SINK_KINDS = [
  'command',
  'path',
  'sql',
  'nosql',
  'code',
  'template',
  'xml',
  'xpath',
  'html',
  'request',
  'redirect',
  'regex',
  'serialized',
  'view',
  'jwt',
  'credential',
  'setting',
  'match',
  'key',
] as const;
export type SinkKind = (typeof SINK_KINDS)[number];

/** The kind of a rule that brings all its sinks itself. A config cannot name it. */
export function ownKind(name: string): RowOf<'sink'>['kind'] {
  return name as RowOf<'sink'>['kind'];
}

/** A list of most kinds speaks of a text's alphabet and not of a sink, so it covers an own kind too. */
export function covers(kinds: readonly SinkKind[] | undefined, kind: SinkKind): boolean {
  if (!kinds) return false;
  return (
    kinds.includes(kind) || (2 * kinds.length > SINK_KINDS.length && !SINK_KINDS.includes(kind))
  );
}

function parsedBy(parse: (text: string) => unknown): z.ZodString {
  return z.string().superRefine((text, context) => {
    try {
      parse(text);
    } catch (error) {
      context.addIssue({ code: 'custom', message: (error as Error).message });
    }
  });
}

/** A strict object whose error for an unknown field says which may have been meant. */
function rowOf<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const describe = (key: string): string =>
    `There is no field ${JSON.stringify(key.slice(0, 80))}. ${suggestion(key, Object.keys(shape))}`;
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys' ? issue.keys.map(describe).join(' ') : undefined,
  });
}

/** A type may stand for something that is handed over, so a selector from one can be a sink as it is. */
function parseSinkSelector(text: string): void {
  const { root, steps } = parseSelector(text);
  if (root === 'type' || steps.some(({ step }) => step === 'argument' || step === 'assigned'))
    return;
  throw new SyntaxError(`a sink names an argument or an assigned value, as in "${text}(0)"`);
}

function parseFunctionSelector(text: string): void {
  if (parseSelector(text).steps.at(-1)?.step !== 'result') return;
  throw new SyntaxError(`a sanitizer names the function, not its result: "${text.slice(0, -2)}"`);
}

export const LANGUAGE_NAMES = ['javascript', 'python', 'go'] as const;
export type LanguageName = (typeof LANGUAGE_NAMES)[number];

const typeName = z.string().regex(/^\w+$/);
const kinds = z.array(z.enum(SINK_KINDS));
/** `javascript`, the default, covers TypeScript and components too. */
const language = z.enum(LANGUAGE_NAMES).optional();
/** Configs store a row's selector under the key `route`. */
const common = { route: parsedBy(parseSelector), language };
/** The characters that the call makes harmless. With it, an attack that needs none of them goes on. */
const removes = z.string().min(1).optional();

const sourceRow = rowOf({
  type: z.literal('source'),
  ...common,
  /** How the value arrives; it decides the wording of a trigger. */
  channel: z
    .enum([
      'query',
      'params',
      'body',
      'header',
      'cookie',
      'url',
      'upload',
      'file',
      'message',
      'procedure',
      'graphql',
      'tool',
      'action',
      'location',
      'field',
      'agent',
      'archive',
      'content',
      'download',
      'file-name',
      'stored',
      'response',
      'push',
      'authored',
      'shown',
      'window-message',
      'page',
      'option',
      'parameter',
    ])
    .default('message'),
  /** The value is a record of inputs, not text itself. */
  record: z.boolean().optional(),
  /** The fields of the record hold only text, and never an object. */
  flat: z.boolean().optional(),
  /** The body is sent as a form, and not as JSON. */
  form: z.boolean().optional(),
  /** The value is a whole URL of this server, so only a part of it can name another host. */
  absolute: z.boolean().optional(),
  /** A handler's `**kwargs` holds every field of the request, and not only the route's parameters. */
  kwargs: z.boolean().optional(),
  /** The kinds of sink for which the library has already made the value harmless. */
  cleans: kinds.optional(),
  removes,
});

const sinkRow = rowOf({
  type: z.literal('sink'),
  ...common,
  route: parsedBy(parseSinkSelector),
  /** The rules for `match` and `key` find their own sinks. */
  kind: z.enum(SINK_KINDS).exclude(['match', 'key']),
  /** A variety that the kind's rule treats apart, such as `response` for `html`. */
  variety: z.string().optional(),
});

const flowRow = rowOf({
  type: z.literal('flow'),
  ...common,
  /** `from -> to`, each relative to the call. */
  flow: parsedBy(parseFlow),
  /** `same`: the value itself. `copy`: its fields. `derived`: text that is made from it. */
  mode: z.enum(['same', 'copy', 'derived']).default('derived'),
  effect: z
    .enum([
      'decode',
      'join',
      'append',
      'format',
      'fill',
      'route',
      'maybe',
      'tag',
      'quote',
      'part',
      'replace',
      'replace-all',
      'json',
      'normalize',
      'join-path',
      'resolve-path',
      'append-path',
      'relative-path',
      'common-path',
      'common-prefix',
      'parse-url',
      'base-url',
      'whole-url',
      'join-url',
      'url-part',
      'as-host',
      'after-host',
      'query',
      'markdown',
    ])
    .optional(),
  /** The result is a list of such texts, which a reply sends as JSON. */
  list: z.boolean().optional(),
  /** The kinds of sink for which the result is harmless. */
  cleans: kinds.optional(),
  removes,
});

const sanitizerRow = rowOf({
  type: z.literal('sanitizer'),
  ...common,
  route: parsedBy(parseFunctionSelector),
  /** Without it, the result carries no input at all. */
  kinds: kinds.optional(),
  removes,
}).refine((row) => row.kinds ?? row.removes === undefined, {
  path: ['kinds'],
  message: 'a sanitizer with "removes" names its "kinds"',
});

const guardRow = rowOf({
  type: z.literal('guard'),
  ...common,
  /** `safe`: the first argument is harmless when the call gives true, or does not throw. */
  test: z
    .enum([
      'safe',
      'safe-unless',
      'safe-receiver',
      'vets',
      'vets-field',
      'asserts',
      'throws',
      'includes',
      'includes-any',
      'equals',
      'position',
      'starts-with',
      'ends-with',
      'within',
      'inside',
      'has-prefix',
      'has',
      'owns',
      'has-own',
      'tests',
      'matches',
      'some',
      'every',
      'absolute',
      'own-url',
      'has-scheme',
    ])
    .default('safe'),
  kinds: kinds.optional(),
});

/** The value at the selector is a `#name`. */
const aliasRow = rowOf({ type: z.literal('alias'), ...common, name: typeName });

/** A fact about the value at the selector that rules or traces use. */
const markRow = rowOf({
  type: z.literal('mark'),
  ...common,
  /**
   * `shared`: a field written on one such value may be read on another.
   * `content-type`: it names the type of a response. `handler`: it answers requests.
   * `mount`: it is a router that the call puts below a path. `from-text`: a framework makes a
   * parameter of this type from the input. `validated`: the class of its holder declares its fields.
   * `exchange`: each part of a route's chain is handed it in turn, with what the others have put on it.
   * `store`: this argument, or the name of this member, says which store the value stands for.
   * `inert`: no input is lost in a call of it, and none is in it. Only gaps heed this.
   */
  mark: z.enum([
    'shared',
    'content-type',
    'handler',
    'mount',
    'from-text',
    'validated',
    'exchange',
    'store',
    'inert',
  ]),
  /** For a `handler`: the kind of entry point that it is. `http` by default. */
  kind: z.enum(ENTRY_KINDS).optional(),
});

/** What the value at the selector, or a call of it, has to do with who may call. */
const accessRow = rowOf({
  type: z.literal('access'),
  ...common,
  /**
   * A check: `user` refuses a caller who is not signed in, `role` one who lacks a right, `writes`
   * is `user` for a method that changes something, `tests` runs its argument on the user, and `open`
   * refuses nobody. A value: `caller` is the caller or nothing, `identity` is the caller or a guest,
   * `credentials` holds headers, cookies or a session, and `request` is the current request.
   */
  means: z.enum([
    'user',
    'role',
    'writes',
    'tests',
    'open',
    'caller',
    'identity',
    'credentials',
    'request',
  ]),
});

const position = parsedBy(parsePosition);
const storeUse = {
  ...common,
  /** The store's name, or the position of what names it. By default, the receiver does. */
  store: z
    .string()
    .min(1)
    .pipe(parsedBy((text) => text.startsWith('(') && parsePosition(text)))
    .optional(),
  /** What chooses the records. */
  key: position.optional(),
  /** In a typed language: the names of the only columns that are read or written. */
  columns: position.optional(),
  /** In a typed language: the call builds a query, or takes its rows, and another call runs it. */
  part: z.boolean().optional(),
};

/** A call of it reads a store. So does a chain of calls that it is part of, unless another writes. */
const readRow = rowOf({
  type: z.literal('read'),
  ...storeUse,
  /** An SQL statement, whose text says which tables it reads and writes. */
  statement: position.optional(),
  /** In a typed language: what is filled with the records, or with one column each. */
  into: position.optional(),
});

/** A call of it changes a store. */
const writeRow = rowOf({
  type: z.literal('write'),
  ...storeUse,
  /** `save` creates or updates. Without it, another call of the chain says. */
  verb: z.enum(['create', 'update', 'delete', 'save']).optional(),
  /** What is written. */
  data: position.optional(),
});

/** Any function whose first parameters have these names takes these types. */
const signatureRow = rowOf({
  type: z.literal('signature'),
  language,
  parameters: z.array(z.strictObject({ names: z.array(z.string()), name: typeName })).min(1),
  /** The names may stand at any position, but only a function that nothing calls matches. */
  anywhere: z.boolean().optional(),
  /** The type of `this`. */
  self: typeName.optional(),
});

/** The exports of each file that matches the glob are handed to a framework as a `#name`. */
const exportsRow = rowOf({
  type: z.literal('exports'),
  language,
  files: z.string().max(200),
  /** A package that the file's own package must depend on. */
  dependency: z.string().optional(),
  name: typeName,
});

/** A function that starts with this directive, and each export of a file that does, is a `#name`. */
const directiveRow = rowOf({
  type: z.literal('directive'),
  language,
  text: z.string().min(1),
  name: typeName,
});

/** One fact about a library. */
export const modelSchema = z.discriminatedUnion('type', [
  sourceRow,
  sinkRow,
  flowRow,
  sanitizerRow,
  guardRow,
  aliasRow,
  markRow,
  accessRow,
  readRow,
  writeRow,
  signatureRow,
  exportsRow,
  directiveRow,
]);

export type ModelRow = z.output<typeof modelSchema>;
export type RowOf<T extends ModelRow['type']> = Extract<ModelRow, { type: T }>;
export type Effect = NonNullable<RowOf<'flow'>['effect']>;
export type Channel = RowOf<'source'>['channel'];
