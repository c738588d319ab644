import { NONE } from '@bug-hunter/code-index/internal';
import type { ApiNode } from '../models/api-graph.js';
import { HOLE } from '../resolve/constants.js';
import type { Frame } from './frame.js';

/**
 * What a value rests on. `setting`: the environment, taken to be as it is by default. `route`: the
 * request's path or method. `input`: what the sender chooses. `credential`: a key or a cookie.
 * `caller`: who sends. `verdict`: a decision about the caller that is not known. `privilege`: a
 * right that the caller lacks.
 */
export type Mark =
  'setting' | 'route' | 'input' | 'verdict' | 'caller' | 'credential' | 'privilege';
const BY_WEIGHT: readonly Mark[] = [
  'privilege',
  'credential',
  'caller',
  'verdict',
  'input',
  'route',
  'setting',
];

export type Primitive = string | number | boolean | null;

/** A text may hold a `HOLE`. */
export interface Scalar {
  readonly is: 'scalar';
  readonly value: Primitive;
  readonly mark?: Mark | undefined;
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
  readonly isPartial?: boolean;
  readonly isNew?: boolean;
}

/** Gives nothing to leave the call to whoever is next. */
export type Native = (call: Call) => Value | undefined;

/** How a library's value was come by. */
export interface Library {
  /** Empty for a global. */
  readonly package: string;
  /** The last member on the way to it. */
  readonly name: string;
  readonly routes: readonly ApiNode[];
  /** What it is a member of. */
  readonly base?: Thing;
  /** What it is the result of. */
  readonly call?: Call;
}

/** Any value that is no scalar. An `unknown` one keeps its identity, and what is written to it. */
export class Thing {
  fields: Map<string, Value> | undefined;
  parents: readonly Thing[] = [];
  items: Value[] | undefined;
  /** It may have fields or items that are not known. */
  isPartial: boolean = false;
  mark: Mark | undefined;
  /** What the code calls it. */
  label: string = '';
  /** The node that made it. */
  node: number = NONE;

  /** For a function that a call has returned: that call. */
  madeAt: number = NONE;

  /** For a function: the frame that it was made in. */
  scope: Frame | undefined;
  self: Value | undefined;
  native: Native | undefined;
  /** The function that it was made around, and runs in its turn. */
  wraps: Thing | undefined;
  /** Libraries' decorators that were applied to it, outermost first. */
  decorators: readonly Thing[] = [];
  library: Library | undefined;
  /** Answers for the fields that it does not hold. */
  lookUp: ((name: string) => Value | undefined) | undefined;

  constructor(
    readonly is: 'object' | 'list' | 'function' | 'getter' | 'library' | 'unknown',
    /** The run that made it. A request may change only what it has made itself. */
    readonly epoch: number = 0,
  ) {}

  set(name: string, value: Value): this {
    (this.fields ??= new Map()).set(name, value);
    return this;
  }

  /** Another name for the same function. */
  boundTo(self: Value): Thing {
    return Object.assign(new Thing(this.is, this.epoch), this, { self });
  }
}

const MAX_OPTIONS = 8;

export function scalar(value: Primitive, mark?: Mark): Scalar {
  return { is: 'scalar', value, mark };
}

export const NULL: Scalar = scalar(null);

export function unknown(mark?: Mark): Thing {
  return Object.assign(new Thing('unknown', -1), { mark });
}

export function native(run: Native, label: string = ''): Thing {
  return Object.assign(new Thing('function'), { native: run, label });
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

/** The mark that says most, among those of the values. */
export function markOf(...values: (Value | undefined)[]): Mark | undefined {
  let best: number = BY_WEIGHT.length;
  for (const value of values) {
    for (const { mark } of optionsOf(value))
      if (mark) best = Math.min(best, BY_WEIGHT.indexOf(mark));
  }
  return BY_WEIGHT[best];
}

/** What an anonymous or a plain caller does not have. */
export function isLacking(value: Value | undefined): value is Scalar & { mark: Mark } {
  if (value?.is !== 'scalar') return false;
  return value.mark === 'credential' || value.mark === 'caller' || value.mark === 'privilege';
}

export function either(values: readonly Value[]): Value {
  if (values.length === 1) return values[0] ?? NULL;
  let options: (Scalar | Thing)[] = [];
  for (const option of values.flatMap(optionsOf)) {
    const at = options.findIndex((known) =>
      known.is === 'scalar' && option.is === 'scalar'
        ? known.value === option.value
        : known === option ||
          (known.is === 'unknown' &&
            option.is === 'unknown' &&
            known.mark === option.mark &&
            !option.fields),
    );
    if (at < 0) options.push(option);
    else if (option.mark) options[at] = option;
  }
  // A key that may also come in the query or the body is as absent there.
  if (options.some(({ mark }) => mark === 'credential'))
    options = options.filter(({ mark }) => mark !== 'input');
  if (options.length > MAX_OPTIONS) return unknown();
  return options.length > 1 ? { is: 'either', options } : (options[0] ?? NULL);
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
export function flatten(value: Value | undefined, depth: number = 0): Value[] {
  if (value === undefined || isNull(value) || depth > MAX_OPTIONS) return [];
  const lists = optionsOf(value).filter(({ is }) => is === 'list');
  if (lists.length === 0) return [value];
  const all = lists.flatMap((list) => (isThing(list) ? (list.items ?? []) : []));
  return [...new Set(all)].flatMap((item) => flatten(item, depth + 1));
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

/** The function at the heart of its wrappers, with each of them, outermost first. */
export function layersOf(value: Thing): Thing[] {
  const layers = [value];
  for (let inner = value.wraps; inner && !layers.includes(inner); inner = inner.wraps)
    layers.push(inner);
  return layers;
}

/** The thing and those that it inherits from, nearest first. */
export function lineOf(thing: Thing): Thing[] {
  const line = new Set([thing]);
  for (const member of line) for (const parent of member.parents) line.add(parent);
  return [...line];
}
