import { NONE } from '@bug-hunter/code-index/internal';
import type { ApiNode } from '../models/api-graph.js';
import { HOLE } from '../resolve/constants.js';
import type { Frame } from './frame.js';

/**
 * What a value rests on. `setting`: the environment, taken to be as it is by default. `route`: the
 * request's path or method. `input`: what the sender chooses. `credential`: a key or a cookie.
 * `caller`: who sends. `verdict`: a decision about the caller that is not known. `privilege`: a
 * right that the caller lacks. `error`: what a `catch` was given.
 */
export type Mark = keyof typeof WEIGHTS;
const WEIGHTS = {
  setting: 1,
  route: 2,
  input: 3,
  verdict: 4,
  caller: 5,
  credential: 6,
  privilege: 7,
  error: 8,
} as const;

export type Primitive = string | number | boolean | null;

/** A text may hold a `HOLE`. */
export interface Scalar {
  readonly is: 'scalar';
  readonly value: Primitive;
  readonly mark?: Mark | undefined;
  /** The name of the constant that it is, where constants are declared. */
  readonly label?: string;
}

export interface Either {
  readonly is: 'either';
  readonly options: readonly (Scalar | Thing)[];
  readonly mark?: undefined;
}

export type Value = Scalar | Thing | Either;

export interface Call {
  readonly site: number;
  readonly callee: Thing;
  readonly self: Value | undefined;
  readonly values: readonly Value[];
  readonly keywords?: Thing | undefined;
  /** Further arguments may follow, of which nothing is known. */
  readonly isPartial?: boolean | undefined;
  readonly isNew?: boolean | undefined;
}

/** Gives nothing to leave the call to whoever is next. */
export type Native = (call: Call) => Value | undefined;

/** How a library's value was come by. */
export interface Library {
  /** Empty for a global. */
  readonly package: string;
  /** The last member on the way to it. */
  readonly name: string;
  readonly selectors: readonly ApiNode[];
  /** What it is a member of. */
  readonly base?: Thing | undefined;
  /** What it is the result of. */
  readonly call?: Call | undefined;
}

const NO_THINGS: readonly Thing[] = [];

/** Any value that is no scalar. An `unknown` one keeps its identity, and what is written to it. */
export class Thing {
  fields: Map<string, Value> | undefined;
  parents: readonly Thing[] = NO_THINGS;
  /** What `lineOf` has found. */
  line: readonly Thing[] | undefined;
  items: Value[] | undefined;
  /** It may have fields or items that are not known. */
  isPartial: boolean = false;
  /** Whatever it is, it is not empty. */
  isPresent: boolean = false;
  mark: Mark | undefined;

  /** For a function that a call has returned: that call. */
  madeAt: number = NONE;
  /** For a wrapper: the first field or export that it was put in. */
  heldAs: string | undefined;
  /** For a function: the frame that it was made in. */
  scope: Frame | undefined;
  self: Value | undefined;
  native: Native | undefined;
  /** The function that it was made around, and runs in its turn. */
  wraps: Thing | undefined;
  /** It is no function, but answers requests as one does, and can be wrapped like one. */
  isHandler: boolean = false;
  /** Libraries' decorators that were applied to it, outermost first. */
  decorators: readonly Thing[] = NO_THINGS;
  library: Library | undefined;
  /** Answers for the fields that it does not hold. */
  lookUp: ((name: string) => Value | undefined) | undefined;

  constructor(
    readonly is: 'object' | 'list' | 'function' | 'getter' | 'library' | 'unknown',
    /** The run that made it. A request may change only what it has made itself. */
    readonly epoch: number = 0,
    /** What the code calls it. */
    public label: string = '',
    /** The node that made it. */
    public node: number = NONE,
  ) {}

  set(name: string, value: Value): this {
    (this.fields ??= new Map()).set(name, value);
    return this;
  }

  /** Gives it a method that is not the repository's code. */
  define(name: string, run: Native): this {
    return this.set(name, native(run));
  }

  partial(isPartial: boolean = true): this {
    this.isPartial = isPartial;
    return this;
  }

  inherit(parents: readonly Thing[]): this {
    this.parents = this.parents.length === 0 ? parents : [...this.parents, ...parents];
    this.line = undefined;
    return this;
  }

  /** Another name for the same function. */
  boundTo(self: Value): Thing {
    const bound = new Thing(this.is, this.epoch, this.label, this.node);
    bound.fields = this.fields;
    bound.madeAt = this.madeAt;
    bound.scope = this.scope;
    bound.native = this.native;
    bound.wraps = this.wraps;
    bound.decorators = this.decorators;
    bound.self = self;
    return bound;
  }
}

const MAX_OPTIONS = 8;
const MAX_LINE = 60;
export const MAX_ITEMS = 5000;

export function scalar(value: Primitive, mark?: Mark): Scalar {
  return { is: 'scalar', value, mark };
}

export const NULL: Scalar = scalar(null);

export function unknown(mark?: Mark, label: string = ''): Thing {
  const thing = new Thing('unknown', -1, label);
  thing.mark = mark;
  return thing;
}

/** What a call gives when it never returns. */
export const NEVER: Thing = unknown();

export function native(run: Native, label: string = ''): Thing {
  const thing = new Thing('function', 0, label);
  thing.native = run;
  return thing;
}

export function isThing(value: Value | undefined): value is Thing {
  return value instanceof Thing;
}

/** Nothing is known of what it holds. */
export function isOpaque(value: Value | undefined): value is Thing & { is: 'unknown' | 'library' } {
  return value?.is === 'unknown' || value?.is === 'library';
}

export function isNull(value: Value | undefined): boolean {
  return value === undefined || (value.is === 'scalar' && value.value === null);
}

export function optionsOf(value: Value | undefined): readonly (Scalar | Thing)[] {
  if (value === undefined) return [];
  return value.is === 'either' ? value.options : [value];
}

export function heavier(a: Mark | undefined, b: Mark | undefined): Mark | undefined {
  return a === undefined || (b !== undefined && WEIGHTS[b] > WEIGHTS[a]) ? b : a;
}

/** The mark that says most, among those of the value's options. */
export function markOf(value: Value | undefined): Mark | undefined {
  return value?.is === 'either' ? markAmong(value.options) : value?.mark;
}

export function markAmong(values: readonly (Value | undefined)[]): Mark | undefined {
  let best: Mark | undefined;
  for (const value of values) best = heavier(best, markOf(value));
  return best;
}

/** What an anonymous or a plain caller does not have. */
export function isLacking(value: Value | undefined): value is Scalar & { mark: Mark } {
  if (value?.is !== 'scalar') return false;
  return value.mark === 'credential' || value.mark === 'caller' || value.mark === 'privilege';
}

/** A signed-in caller, or its key. What is found by it stands for the caller too. */
export function isOfCaller(value: Value | undefined): boolean {
  return value?.is === 'unknown' && (value.mark === 'credential' || value.mark === 'caller');
}

/** What a caller with no special right is called. */
export const PLAIN_ROLE: RegExp =
  /^(?:(?:role_)?user|member|authenticated|default|regular|standard|normal)$/i;

/** The rights that are asked for are none, as in `hasPermission(0)` or `roles.includes('user')`. */
export function asksNothing(rights: Value | undefined): boolean {
  if (rights?.is === 'scalar')
    return (
      rights.value !== null && !rights.mark && (!rights.value || PLAIN_ROLE.test(`${rights.value}`))
    );
  return rights?.is === 'list' && rights.items?.length === 0 && !rights.isPartial;
}

function addOption(options: (Scalar | Thing)[], option: Scalar | Thing): void {
  for (let at = 0; at < options.length; at++) {
    const known = options[at];
    const isSame =
      option.is === 'scalar'
        ? known?.is === 'scalar' && known.value === option.value
        : known === option ||
          (known?.is === 'unknown' &&
            option.is === 'unknown' &&
            known.mark === option.mark &&
            !option.fields);
    if (!isSame) continue;
    if (option.mark) options[at] = option;
    return;
  }
  options.push(option);
}

export function either(values: readonly Value[]): Value {
  if (values.length <= 1) return values[0] ?? NULL;
  let options: (Scalar | Thing)[] = [];
  for (const value of values) {
    if (value.is === 'either') for (const option of value.options) addOption(options, option);
    else addOption(options, value);
    if (options.length > MAX_OPTIONS) return unknown();
  }
  // A key that may also come in the query or the body is as absent there.
  // The outcome of a test, as in `isPrivate && !session`, is no key.
  const isKey =
    markAmong(options) === 'credential' &&
    !options.some((one) => isLacking(one) && typeof one.value === 'boolean');
  if (isKey) options = options.filter(({ mark }) => mark !== 'input');
  return options.length > 1 ? { is: 'either', options, mark: undefined } : (options[0] ?? NULL);
}

/** Its text, with a `HOLE` for what is not known. Of several texts, the shortest whole one. */
export function textOf(value: Value | undefined): string {
  if (value?.is === 'scalar') return value.value === null ? '' : String(value.value);
  if (value?.is !== 'either') return HOLE;
  const cost = (text: string): number => text.length + (text.includes(HOLE) ? 1e6 : 0);
  const texts = value.options.filter((option) => !isNull(option)).map(textOf);
  return texts.sort((a, b) => cost(a) - cost(b))[0] ?? '';
}

/** The text of a string that is known in full. */
export function stringOf(value: Value | undefined): string | undefined {
  const text = value?.is === 'scalar' ? value.value : undefined;
  return typeof text === 'string' && !text.includes(HOLE) ? text : undefined;
}

/** The value, or the items of a list and of the lists in it. */
export function flatten(value: Value | undefined): Value[] {
  if (value === undefined || isNull(value)) return [];
  if (value.is !== 'list' && value.is !== 'either') return [value];
  const found = new Set<Value>();
  const seen = new Set<Value>();
  const add = (one: Value, depth: number): void => {
    const lists = optionsOf(one).filter((option): option is Thing => option.is === 'list');
    if (lists.length === 0 && !isNull(one)) found.add(one);
    for (const list of lists) {
      if (seen.has(list) || depth > MAX_OPTIONS || seen.size + found.size > MAX_ITEMS) continue;
      seen.add(list);
      for (const item of list.items ?? []) add(item, depth + 1);
    }
  };
  add(value, 0);
  return [...found];
}

/** An argument by its position or its keyword. */
export function given(call: Call, position: number, keyword?: string): Value | undefined {
  const value =
    call.values[position] ?? (keyword ? call.keywords?.fields?.get(keyword) : undefined);
  return isNull(value) && !isLacking(value) ? undefined : value;
}

/** A keyword, or a field of any object among the arguments. */
export function option(call: Call, name: string): Value | undefined {
  for (const holder of [call.keywords, ...call.values.flatMap(optionsOf)]) {
    const value = holder?.is === 'object' ? holder.fields?.get(name) : undefined;
    if (!isNull(value)) return value;
  }
  return undefined;
}

/** The members and calls that a library's value has come from, last first. */
export function stepsBehind(value: Value | undefined): Library[] {
  const steps: Library[] = [];
  for (let at = value; isThing(at) && at.library; at = at.library.call?.callee ?? at.library.base)
    steps.push(at.library);
  return steps;
}

/** The function at the heart of its wrappers, with each of them, outermost first. */
export function layersOf(value: Thing): Thing[] {
  const layers = [value];
  for (let inner = value.wraps; inner && !layers.includes(inner); inner = inner.wraps)
    if (layers.push(inner) > MAX_LINE) break;
  return layers;
}

/** The thing and those that it inherits from, in the order in which a member is looked for. */
export function lineOf(thing: Thing, depth: number = 0): readonly Thing[] {
  if (thing.line || depth > MAX_LINE) return thing.line ?? [thing];
  // This ends a cycle.
  thing.line = [thing];
  const all = thing.line.concat(...thing.parents.map((parent) => lineOf(parent, depth + 1)));
  // A class that two parents share comes after both.
  const line =
    thing.parents.length > 1
      ? all.filter((one, at) => at === 0 || all.lastIndexOf(one) === at)
      : all;
  return (thing.line = line.length > MAX_LINE ? line.slice(0, MAX_LINE) : line);
}
