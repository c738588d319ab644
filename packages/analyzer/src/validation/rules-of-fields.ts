import { all, type Knowledge, type Test } from '../checks/knowledge.js';
import type { Pattern } from '../regex/pattern.js';

/** Stands for the validated value in what a schema shows. */
export const FIELD = 0;

export function shown(test: Test): Knowledge {
  return { place: FIELD, check: { ...test, via: [] } };
}

export const SAFE: Knowledge = shown({ is: 'safe' });
export const TEXT: Knowledge = shown({ is: 'string' });
export const UNREAD: Knowledge = shown({ is: 'vetted' });

const PLAIN =
  /^(number|numeric|numberstring|int|int32|integer|float|decimal|double|real|serial|bigint|port|positive|boolean|booleanstring|stringbool|date|datestring|datetime|date-time|iso8601|time|timestamp|enum|nativeenum|unionenum|picklist|literal|in|oneof|valid|null|undefined|void|never|uuid|uuidv\d|guid|cuid2|ulid|nanoid|mongoid|hex|hexadecimal|hexcolor|alpha|alphanum|alphanumeric|base64url|semver|toint|tofloat|toboolean)$/;
/** The characters of formats that are harmless for some sinks only. */
const ALPHABETS: readonly [name: RegExp, source: string][] = [
  [/^email$/, String.raw`^[\w'+.@-]+$`],
  [/^cuid$/, String.raw`^[^\s-]+$`],
  [/^(ip|ipv4|ipv6|hostname|fqdn)$/, String.raw`^[\w.:-]+$`],
];

/** What a rule such as `uuid`, `IsInt` or `varchar` shows, which validation libraries name alike. */
export function ruleNamed(spelling: string): Knowledge | undefined {
  const name = spelling.replace(/^[iI]s(?=[A-Z])/, '').toLowerCase();
  if (PLAIN.test(name)) return SAFE;
  if (/^(string|text|varchar|url|uri)$/.test(name)) return TEXT;
  const source = ALPHABETS.find(([names]) => names.test(name))?.[1];
  return source === undefined ? undefined : matching({ source, flags: '' });
}

export function matching(pattern: Pattern | undefined): Knowledge | undefined {
  return all([TEXT, pattern ? shown({ is: 'matched', pattern }) : UNREAD]);
}
