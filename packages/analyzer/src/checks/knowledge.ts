import type { SinkKind } from '../models/schema.js';
import type { Pattern } from '../regex/pattern.js';

/** What a branch has shown about a value. Texts may hold a `HOLE`. */
export type Test =
  /** It is a number, or harmless by a model's word. */
  | { is: 'safe'; kinds?: readonly SinkKind[] | undefined }
  | { is: 'equal' | 'different' | 'without' | 'unprefixed'; text: string }
  /** With `isOrigin`, the text is a site's address with no last slash. */
  | { is: 'prefixed'; text: string; isOrigin?: boolean }
  /** These rule out no attack. They say what a trigger needs. */
  | { is: 'containing' | 'suffixed' | 'unsuffixed'; text: string }
  /** `foreign` is an address of another site that matches. */
  | { is: 'matched' | 'unmatched'; pattern: Pattern; foreign?: string | undefined }
  /** It is a member of a list, or a key of an object. */
  | { is: 'listed'; isKey: boolean; container?: number }
  | { is: 'short' | 'string' | 'no-string' }
  /** Its host has passed a block-list, by its name or by the address that it had then. */
  | { is: 'screened'; isResolved: boolean }
  /** A database has a row with this value in a column. */
  | { is: 'stored'; isId: boolean }
  /** As a whole URL, it leads to the server's own host. */
  | { is: 'own-url' }
  /** It passed a test that looks like validation, of which no more is known than its schema or its function, if that. */
  | { is: 'vetted'; by?: Applied; predicate?: number; kinds?: readonly SinkKind[] | undefined };

/** A schema as a call applies it. */
export interface Applied {
  schema: number;
  /** The call throws for a bad value, and does not only say so in its result. */
  throws: boolean;
  /** Its options let fields pass that the schema does not name. */
  isOpen?: boolean;
  /** The schema is an instance of a Django form or a serializer, and the call gives its verdict. */
  isForm?: boolean;
}

export type Check = Test & {
  /** What was done to the value before the test: effects of models, and `.field` names. */
  via: readonly string[];
  /** The sender can make the value a list, in which the test looks for a whole element. */
  mayBeList?: boolean;
  /** It is not about the place, but about what this expression makes of it. */
  of?: string | undefined;
  /** The value that a start is compared with. */
  against?: number;
};

/** The step that keeps the start of a `netloc`, which is a user's name in `http://name:x@host`. */
export const USER_NAME = 'user-name';

export function isOfHost({ via }: Check): boolean {
  return via.some((step) => /^\.(?:host|hostname|netloc|origin)$/.test(step));
}

/** Whether a check is a block-list of hosts, or an entry of one. */
export function refusesHosts(check: Check): boolean {
  const refuses = /^(?:different|without|unprefixed|unsuffixed|unmatched)$/.test(check.is);
  return check.is === 'screened' || (refuses && isOfHost(check));
}

export function isUnread(check: Check): boolean {
  return check.is === 'vetted' && !check.by && !check.kinds;
}

export function isLoose({ is }: Check): boolean {
  return is === 'containing' || is === 'suffixed' || is === 'unsuffixed';
}

/** A text of this length is long enough to make a quadratic search take seconds. */
export const LONG_TEXT = 100_000;

export type Knowledge =
  { all: Knowledge[] } | { any: Knowledge[] } | { place: number; check: Check };

export function all(parts: readonly (Knowledge | undefined)[]): Knowledge | undefined {
  const known = parts.filter((part) => part !== undefined);
  return known.length > 1 ? { all: known } : known[0];
}

/** What holds where no run gets, such as after a call that always throws. */
export const NEVER: Knowledge = { any: [] };

export function any(parts: readonly (Knowledge | undefined)[]): Knowledge | undefined {
  const known = parts.filter((part) => part !== undefined);
  if (known.length < parts.length) return undefined;
  return known.length > 1 ? { any: known } : known[0];
}

/** Replaces each single check. */
export function rewrite(
  knowledge: Knowledge | undefined,
  change: (place: number, check: Check) => Knowledge | undefined,
): Knowledge | undefined {
  if (!knowledge) return undefined;
  if (knowledge === NEVER) return NEVER;
  if ('all' in knowledge) return all(knowledge.all.map((part) => rewrite(part, change)));
  if ('any' in knowledge) return any(knowledge.any.map((part) => rewrite(part, change)));
  return change(knowledge.place, knowledge.check);
}

/** For a function that does other work too, whose unread tests say nothing. */
export function withoutUnread(knowledge: Knowledge | undefined): Knowledge | undefined {
  return rewrite(knowledge, (place, check) => (isUnread(check) ? undefined : { place, check }));
}

/** Each single check. */
export function checksIn(knowledge: Knowledge | undefined): { place: number; check: Check }[] {
  if (!knowledge) return [];
  if ('place' in knowledge) return [knowledge];
  return ('all' in knowledge ? knowledge.all : knowledge.any).flatMap(checksIn);
}

/** Knowledge with the places that it is about, which say whether it is worth reading. */
export interface Shown {
  knowledge(): Knowledge | undefined;
  places: ReadonlySet<number>;
  hasSchema: boolean;
}

export function indexed(knowledge: Knowledge): Shown {
  const checks = checksIn(knowledge);
  const places = new Set(checks.map(({ place }) => place));
  const hasSchema = checks.some(({ check }) => check.is === 'vetted' && check.by !== undefined);
  return { knowledge: () => knowledge, places, hasSchema };
}

export function size(knowledge: Knowledge | undefined): number {
  if (!knowledge || 'place' in knowledge) return 1;
  const parts = 'all' in knowledge ? knowledge.all : knowledge.any;
  return parts.reduce((sum, part) => sum + size(part), 0);
}
