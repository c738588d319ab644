import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Machine } from '../evaluate/machine.js';
import {
  flatten,
  isThing,
  layersOf,
  lineOf,
  native,
  optionsOf,
  stringOf,
  textOf,
  type Call,
  type Thing,
  type Value,
} from '../evaluate/values.js';
import type { PackageInfo } from '../resolve/conventions.js';
import type { OtherFiles } from '../program/other-files.js';
import { plainPath } from './paths.js';
import type { Router } from './router.js';

export const VERBS: readonly string[] = [
  'get',
  'post',
  'put',
  'patch',
  'delete',
  'head',
  'options',
];

/** The methods that put one router below another. */
export const MOUNTS: RegExp = /^(?:use|register_blueprint|include_router)$/;

/** The application, as far as its set-up has run. */
export interface Application {
  readonly m: Machine;
  readonly packages: readonly PackageInfo[];
  readonly files: OtherFiles;
  /** A new router, which `holder` stands for from now on. */
  router(type: string, holder?: Thing): Router;
  /** A new router, and a value of that type which stands for it. */
  nested(type: string): [Router, Thing];
  imports(name: string): boolean;
  routerOf(value: Value | undefined): Router | undefined;
  readonly routers: readonly Router[];
  /** The function that a decorator is given to find out whether it lets a request go on. */
  readonly next: Thing;
}

export type Method = (router: Router, call: Call) => Value | undefined;

/** What the calls of one framework do to routers. */
export interface Framework {
  /** By the type that the models give a router. `new` sets one up. */
  routers?: Readonly<Record<string, Readonly<Record<string, Method>>>>;
  /** By the name of a function or method that comes from one of `packages`. */
  calls?: Readonly<Record<string, (call: Call) => Value | undefined>>;
  packages?: RegExp;
  /** Whether it also takes one of `calls` that comes from another package. */
  takesAnywhere?(call: Call): boolean;
  /** Takes the calls of generated functions, which are the repository's own, a library's or missing. */
  generated?(call: Call): Value | undefined;
  /** Answers for a member of a library's value. */
  member?(base: Thing, name: string): Value | undefined;
  /** Hears of a field that is set on a library's value. */
  stored?(base: Thing, name: string, value: Value): void;
  /** Names of further calls that are worth running the code around them. */
  seeds?: RegExp;
  /** Narrows those. */
  isSeed?(site: number, name: string): boolean;
  /** Runs what it has put off. */
  settle?(): void;
  /** Runs when all set-up code has. */
  finish?(): void;
}

/** The pattern of a regular expression that is written out. */
export function regexOf({ m }: Application, value: Value | undefined): string | undefined {
  return value?.is === 'object' && value.node !== NONE
    ? m.r.constants.regex(value.node)?.source
    : undefined;
}

/** The paths in a text, a regular expression or a list of them. */
export function pathsOf(app: Application, value: Value | undefined): string[] {
  if (stringOf(value) === '' || value === undefined) return [''];
  return flatten(value).map((one) => {
    const source = regexOf(app, one);
    return source === undefined ? textOf(one) : plainPath(source);
  });
}

export function methodsOf(value: Value | undefined, fallback: string = 'GET'): string[] {
  const methods = flatten(value)
    .flatMap(optionsOf)
    .map((one) => stringOf(one)?.toUpperCase().replace(/^\*$/, 'ALL') ?? 'ALL');
  return methods.length > 0 ? [...new Set(methods)] : [fallback];
}

/** The same entry for each name. */
export function each<T>(
  names: readonly string[] | string,
  make: (name: string) => T,
): Record<string, T> {
  return Object.fromEntries(
    (typeof names === 'string' ? names.split(' ') : names).map((name) => [name, make(name)]),
  );
}

/** A decorator that tells `take` of its function, and leaves that as it is. */
export function decorator(take: (fn: Value, site: number) => void): Thing {
  return native(({ values: [fn], site }) => {
    if (fn) take(fn, site);
    return fn;
  });
}

/** Puts each router in a list below `router`, at no further path. */
export function mountAll(app: Application, router: Router, list: Value | undefined): undefined {
  for (const inner of flatten(list).flatMap((one) => app.routerOf(one) ?? []))
    router.mount('', inner);
}

export function isClass(value: Value | undefined): value is Thing & { is: 'function' } {
  return value?.is === 'function' && value.fields?.has('prototype') === true;
}

/** The innermost of a function's wrappers that is the repository's own code. */
export function coreOf(value: Value): Thing | undefined {
  const thing =
    optionsOf(value).find(({ is }) => is === 'function') ?? optionsOf(value).find(isThing);
  return isThing(thing)
    ? layersOf(thing).findLast((layer) => layer.is === 'function' && layer.node !== NONE)
    : undefined;
}

/** How many parameters its own code declares, if that is known. */
export function arityOf({ m: { program } }: Application, value: Value): number | undefined {
  const core = coreOf(value);
  const parameters = core && program.arguments(core.node);
  return parameters?.some((at) => program.op(at) === Op.Rest) ? undefined : parameters?.length;
}

/** The members that the repository's classes give an instance of this one. */
export function ownMembers({ m }: Application, type: Thing): Map<string, Value> {
  const line = isClass(type) ? lineOf(m.prototypeOf(type)).filter(({ library }) => !library) : [];
  return new Map(line.reverse().flatMap(({ fields }) => [...(fields ?? [])]));
}

/** What a class, or one of the repository's classes above it, defines under a name. */
export function ownMember({ m }: Application, type: Thing, name: string): Value | undefined {
  if (!isClass(type)) return undefined;
  return lineOf(m.prototypeOf(type)).flatMap((holder) =>
    holder.library ? [] : (holder.fields?.get(name) ?? []),
  )[0];
}

/** The nearest class of a library's that a class is, or inherits from. */
export function libraryParent(type: Value): Thing | undefined {
  return isThing(type)
    ? lineOf(type).find(({ library }) => library && library.name !== 'prototype')
    : undefined;
}

/** The names of the libraries' classes that a class is, or inherits from. */
export function libraryBases(type: Thing): string[] {
  return lineOf(type)
    .flatMap(({ library }) => library?.name ?? [])
    .filter((name) => name !== 'prototype');
}

/** Of things that each belong to a file, those nearest to `node`. */
export function nearest<T>(
  { m }: Application,
  node: number,
  items: readonly T[],
  nodeOf: (item: T) => number,
): T[] {
  const folders = (at: number): string[] =>
    m.program.moduleOf(Math.max(0, at)).path.split('/').slice(0, -1);
  const own = folders(node);
  const shared = items.map((item) =>
    [...folders(nodeOf(item)), ''].findIndex((folder, at) => folder !== own[at]),
  );
  const most = shared.reduce((a, b) => Math.max(a, b), -1);
  return items.filter((_, at) => shared[at] === most);
}
