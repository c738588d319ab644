/** A set of the origins of one request, a bit for each. */
export type Origins = bigint;

/** Who sends the request, and all that is found by that. */
export const CALLER: Origins = 1n;
/** What code that was not read has left for the request. It may well be the caller's. */
export const CONTEXT: Origins = 2n;

const MAX_DEPTH = 5;
const MAX_FIELDS = 60;

/** One run of a function: the values of its nodes, and the run in which it was made. */
export interface Scope {
  readonly fn: number;
  readonly values: Map<number, Term>;
  readonly outer: Scope | undefined;
  /** It has already let some records pass, so what it tests now is not tested of all. */
  isPassed?: boolean;
  /** The values that a loop has read ahead of the node that is running. They are worked out again after it. */
  readonly ahead: number[];
  at: number;
}

/** What a value is made of, as far as access goes. */
export interface Term {
  /** The inputs, or the caller, that it is in some form. */
  own: Origins;
  /** All that it comes from, its `fields` aside. */
  all: Origins;
  /** Only a term that has these may be changed. */
  fields?: Map<string, Term> | undefined;
  closure?: { fn: number; outer: Scope | undefined } | undefined;
  text?: string | undefined;
  /** The struct that it was made as. */
  type?: number | undefined;
  /** The results of its call after the first. */
  later?: readonly Term[] | undefined;
  /** `exchange`: the request, its response or a context. `headers`: those, or its cookies. `view`: the handler's `this`. */
  is?: 'exchange' | 'headers' | 'view' | undefined;
}

export const NOTHING: Term = { own: 0n, all: 0n };
export const THE_CALLER: Term = { own: CALLER, all: CALLER };
export const SOME_CONTEXT: Term = { own: 0n, all: CONTEXT };
export const HEADERS: Term = { own: 0n, all: CALLER, is: 'headers' };

export function madeOf(all: Origins, own: Origins = 0n): Term {
  return all === 0n ? NOTHING : { own, all };
}

export function holding(
  fields: Iterable<[string, Term]> = [],
): Term & { fields: Map<string, Term> } {
  return { own: 0n, all: 0n, fields: new Map(fields) };
}

/** Its origins, with those of its fields. */
export function originsOf(term: Term): Origins {
  if (!term.fields || term.is || term.fields.size === 0) return term.all;
  let all = 0n;
  const seen = new Set([term]);
  for (const one of seen) {
    all |= one.all;
    if (one.fields && !one.is) for (const field of one.fields.values()) seen.add(field);
  }
  return all;
}

/** A value inside a filter or a record, with the names that lead to it. */
export interface Leaf {
  path: readonly string[];
  term: Term;
}

export function leavesOf(term: Term, path: readonly string[] = []): Leaf[] {
  const isWhole = !term.fields || term.is !== undefined || path.length > MAX_DEPTH;
  const all = isWhole ? originsOf(term) : term.all;
  const own = all === 0n ? [] : [{ path, term: madeOf(all, term.own) }];
  const fields = isWhole ? [] : [...(term.fields ?? [])];
  return own.concat(fields.flatMap(([name, field]) => leavesOf(field, [...path, name])));
}

/** One of several values. */
export function choice(terms: readonly Term[], depth: number = 2): Term {
  const options = [...new Set(terms)].filter((term) => term !== NOTHING);
  const telling = options.filter((one) => one.all !== 0n || one.fields || one.closure);
  if (telling.length <= 1)
    return telling[0] ?? (terms.length === 1 ? (options[0] ?? NOTHING) : NOTHING);
  const special = telling.find(({ is, closure }) => is ?? closure);
  if (special) return special;
  const merged: Term = { own: 0n, all: 0n };
  for (const option of telling) {
    merged.own |= option.own;
    merged.all |= depth === 0 ? originsOf(option) : option.all;
    if (option.fields) merged.fields ??= new Map();
    merged.type ??= option.type;
    for (const [name, field] of (depth > 0 && option.fields) || [])
      add(merged, name, field, depth - 1);
  }
  return merged;
}

/** Gives a field one more value that it may have. */
export function add(holder: Term, name: string, value: Term, depth: number = 2): void {
  const { fields } = holder;
  const old = fields?.get(name);
  if (old) fields?.set(name, choice([old, value], depth));
  else if (fields && fields.size < MAX_FIELDS) fields.set(name, value);
  else if (fields) holder.all |= originsOf(value);
}

/** Each element of a list, as far as they are told apart. */
export function elementsOf({ own, all, fields, is }: Term): Term[] {
  return [...(all === 0n ? [] : [{ own, all }]), ...((!is && fields?.values()) || [])];
}

/** Any element of a list, or any field of an object. */
export function elementOf(term: Term): Term {
  const rest = madeOf(term.all, term.own);
  return term.fields && !term.is ? choice([rest, ...term.fields.values()]) : rest;
}
