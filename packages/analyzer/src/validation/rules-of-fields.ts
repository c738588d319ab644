import { NONE } from '@bug-hunter/code-index/internal';
import { LONG_TEXT, all, type Knowledge, type Test } from '../checks/knowledge.js';
import { kindsBut } from '../models/rows.js';
import type { SinkKind } from '../models/schema.js';
import type { Pattern } from '../regex/pattern.js';
import type { Resolution } from '../resolve/resolution.js';

/** Stands for the validated value in what a schema shows. */
export const FIELD = 0;

export function shown(test: Test): Knowledge {
  return { place: FIELD, check: { ...test, via: [] } };
}

export const SAFE: Knowledge = shown({ is: 'safe' });
export const TEXT: Knowledge = shown({ is: 'string' });
export const SHORT: Knowledge = shown({ is: 'short' });
export const UNREAD: Knowledge = shown({ is: 'vetted' });

/** Names that validation libraries give alike to a rule which admits no attack. */
const PLAIN =
  'number numeric numberstring int int32 integer float decimal double real serial bigint port positive ' +
  'boolean booleanstring stringbool date datestring datetime date-time iso8601 time timestamp ' +
  'enum nativeenum picklist literal in oneof valid null undefined void never unionenum ' +
  'uuid uuidv4 uuidv6 uuidv7 guid ulid mongoid hex hexadecimal hexcolor toint tofloat toboolean';
/** These admit the word `constructor`. */
const WORDS = 'alpha alphanum alphanumeric base64url cuid2 nanoid';

/** What passes a rule: a value that is harmless for `kinds`, text of one alphabet, or any text. */
type Admitted = { kinds: SinkKind[] } | { alphabet: string } | 'text';

const named = (names: string, admitted: Admitted): [string, Admitted][] =>
  names.split(' ').map((name) => [name, admitted]);

export const FIELD_RULES: ReadonlyMap<string, Admitted> = new Map([
  ...named(PLAIN, { kinds: kindsBut() }),
  ...named(WORDS, { kinds: kindsBut('key') }),
  // In SQL, its `/**/` does the work of a space.
  ...named('email', { alphabet: "\\w .@!#$%&'*+/=?^`{|}~-" }),
  ...named('semver', { alphabet: String.raw`\w.+-` }),
  ...named('ip ipv4 ipv6 hostname fqdn', { alphabet: String.raw`\w.:-` }),
  ...named('string text varchar url uri cuid', 'text'),
]);

/** Where a library differs from the rest. Each pattern is tested on its package and the spelling. */
const EXCEPTIONS: readonly [RegExp, Admitted][] = [
  [/^(zod|valibot|nestjs-zod|@hono\/zod-openapi)\S* email$/, { alphabet: String.raw`\w'+.@-` }],
  // The validator package lets a quoted name hold anything.
  [/ [iI]sEmail$/, 'text'],
  // The driver gives these columns as text, so their schema takes any.
  [/^drizzle-orm\S* (numeric|decimal|time)$|^drizzle-orm\/pg-core date$/, 'text'],
];

/** These make a harmless value out of any text, or out of a date with a comment in it. */
const CONVERTS = /^(joi|@hapi\/joi|yup) date$| coerce\.(date|boolean)$| toBoolean$/;

/** Which rule is meant, and which value is asked about. */
export interface Usage {
  /** The package that the rule is imported from. */
  from?: string | undefined;
  /** The value is the one that was given to the schema, not the one that it gave back. */
  isGiven?: boolean;
}

export function admittedBy(
  spelling: string,
  { from = '', isGiven }: Usage = {},
): Admitted | undefined {
  const rule = `${from} ${spelling}`;
  if (isGiven && CONVERTS.test(rule)) return undefined;
  const name = spelling.replace(/^[iI]s(?=[A-Z])|^coerce\./, '').toLowerCase();
  return EXCEPTIONS.find(([pattern]) => pattern.test(rule))?.[1] ?? FIELD_RULES.get(name);
}

/** What a rule such as `uuid`, `IsInt` or `varchar` shows. */
export function ruleNamed(spelling: string, usage?: Usage): Knowledge | undefined {
  const admitted = admittedBy(spelling, usage);
  // A scheme starts with a letter.
  if (/^ur[il]$/.test(spelling)) return all([TEXT, shown({ is: 'unprefixed', text: '-' })]);
  if (admitted === undefined || admitted === 'text') return admitted && TEXT;
  if ('kinds' in admitted) return shown({ is: 'safe', kinds: admitted.kinds });
  // An address has one `@`.
  const run = `[${admitted.alphabet.replace('@', '')}]+`;
  const source = admitted.alphabet.includes('@') ? `^${run}@${run}$` : `^${run}$`;
  return matching({ source, flags: '' });
}

/** What a greatest length shows. One that is not written out is taken to be modest. */
export function cappedAt({ constants }: Resolution, limit: number): Knowledge | undefined {
  const text = constants.text(limit);
  return limit !== NONE && (text === undefined || Number(text) < LONG_TEXT) ? SHORT : undefined;
}

export function matching(pattern: Pattern | undefined): Knowledge | undefined {
  return all([TEXT, pattern ? shown({ is: 'matched', pattern }) : UNREAD]);
}
