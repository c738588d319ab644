import { posix } from 'node:path';
import { HOLE } from '../resolve/constants.js';
import { entriesOf, keyOf } from './built-ins.js';
import { quantify } from './lists.js';
import { NEVER, type Machine } from './machine.js';
import { contains, truthOf, verdict } from './operators.js';
import { copyFields } from './steps.js';
import {
  NULL,
  flatten,
  isLacking,
  isNull,
  isOpaque,
  isThing,
  lineOf,
  native,
  scalar,
  stringOf,
  textOf,
  unknown,
} from './values.js';
import type { Call, Library, Thing, Value } from './values.js';

type Global = (m: Machine, call: Call) => Value | undefined;

const first: Global = (_, { values }) => values[0] ?? NULL;
const truth: Global = (m, { values: [value = NULL] }) => verdict(truthOf(m, value), value);
const isNothing: Global = (_, { values: [value = NULL] }) =>
  verdict(isOpaque(value) || value.is === 'either' ? undefined : isNull(value), value);
const listed: Global = (m, { values: [from] }) =>
  from?.is === 'object'
    ? entriesOf(m, from, 'keys')
    : from && (isOpaque(from) || isLacking(from))
      ? from
      : m.list(from ? [{ spread: from }] : []);
const converted: Global = (_, { values: [value] }) =>
  value?.is === 'scalar' && (value.mark || value.value !== null) ? value : undefined;
const runSoon: Global = (m, { values: [callback = NULL] }) =>
  m.apply(callback, []) === NEVER ? NEVER : NULL;

const mapping: Global = (m, { values: [from], keywords }) => {
  const made = m.make('object');
  for (const pair of from?.is === 'list' ? (from.items ?? []) : []) {
    const key = keyOf(m.member(pair, '0'));
    if (key === undefined) made.isPartial = true;
    else made.set(key, m.member(pair, '1'));
  }
  for (const source of [from?.is === 'list' ? NULL : (from ?? NULL), keywords ?? NULL])
    copyFields(m, made, source);
  return made;
};

const joinPaths: Global = (_, { values }) => scalar(posix.join(...values.map(textOf)));

/** The environment, as it is when nothing is set. */
export function environment(m: Machine): Thing {
  const lookUp = (name: string): Value | undefined =>
    /^(?:get|pop)$/.test(name)
      ? undefined
      : scalar(name === 'NODE_ENV' ? 'production' : null, 'setting');
  return Object.assign(m.make('object'), { lookUp });
}

/** The module at a path that the code has put together. */
export function moduleAt(m: Machine, path: string): Value | undefined {
  const stem = posix.normalize(path).replace(/^\/|\.[cm]?[jt]sx?$/g, '');
  const found = m.program.modules.find((module) =>
    [stem, `${stem}/index`].includes(module.path.replace(/\.\w+$/, '')),
  );
  return found && m.exportsOf(found.base);
}

/** The Python module with a dotted name, nearest to the one that asks. */
export function moduleNamed(m: Machine, name: string, from: number): Value | undefined {
  const tail = `/${name.replaceAll('.', '/')}`;
  const own = from < 0 ? '' : m.program.moduleOf(from).path;
  const shared = (path: string): number =>
    [...path].findIndex((character, at) => character !== own[at]);
  const [found] = m.program.modules
    .filter(({ path }) => `/${path}`.replace(/(?:\/__init__)?\.py$/, '').endsWith(tail))
    .sort((a, b) => shared(b.path) - shared(a.path) || a.path.length - b.path.length);
  return found && m.exportsOf(found.base);
}

/** The value that a dotted name stands for, in the repository or in a library. */
export function valueNamed(m: Machine, name: string, from: number): Value {
  const parts = name.split(/[.:]/);
  for (let count = parts.length - 1; count > 0; count--) {
    const module = moduleNamed(m, parts.slice(0, count).join('.'), from);
    if (module) return parts.slice(count).reduce((base, part) => m.member(base, part), module);
  }
  return parts
    .slice(1)
    .reduce<Value>((base, part) => m.member(base, part), m.libraries.module(parts[0] ?? ''));
}

/** `reflect-metadata` keeps values by a key, a target and perhaps a method's name. */
function metadataKey([key, , name]: readonly Value[]): string {
  return `\0${keyOf(key) ?? ''} ${keyOf(name) ?? ''}`;
}

export function metadataOf(target: Value | undefined, key: Value, name?: Value): Value | undefined {
  const field = metadataKey([key, NULL, name ?? NULL]);
  return isThing(target)
    ? lineOf(target).flatMap((holder) => holder.fields?.get(field) ?? [])[0]
    : undefined;
}

export function setMetadata(
  target: Value | undefined,
  key: Value,
  value: Value,
  name?: Value,
): Value {
  if (isThing(target)) target.set(metadataKey([key, NULL, name ?? NULL]), value);
  return NULL;
}

const GLOBALS: Readonly<Record<string, Global>> = {
  'Object.keys': (m, { values }) => entriesOf(m, values[0], 'keys'),
  'Object.getOwnPropertyNames': (m, { values }) => entriesOf(m, values[0], 'keys'),
  'Object.values': (m, { values }) => entriesOf(m, values[0], 'values'),
  'Object.entries': (m, { values }) => entriesOf(m, values[0], 'entries'),
  'Object.fromEntries': mapping,
  'Object.freeze': first,
  'Object.getPrototypeOf': (_, { values: [value] }) =>
    isThing(value) ? value.parents[0] : undefined,
  'Object.create': (m, { values }) =>
    Object.assign(m.make('object'), { parents: values.slice(0, 1).filter(isThing) }),
  'Object.hasOwn': (m, { values: [object = NULL, key = NULL] }) => contains(m, object, key),
  'Object.assign': (m, { values: [target = NULL, ...sources] }) => {
    for (const source of sources) copyFields(m, target, source);
    return target;
  },
  'Array.isArray': (_, { values: [value = NULL] }) =>
    verdict(isOpaque(value) || value.is === 'either' ? undefined : value.is === 'list', value),
  'Array.from': listed,
  'Promise.resolve': first,
  'Promise.all': first,
  'Reflect.defineMetadata': (_, { values: [key = NULL, value = NULL, target, name] }) =>
    setMetadata(target, key, value, name),
  'Reflect.getMetadata': (_, { values: [key = NULL, target, name] }) =>
    metadataOf(target, key, name) ?? NULL,
  'Reflect.getOwnMetadata': (_, { values: [key = NULL, target, name] }) =>
    metadataOf(target, key, name) ?? NULL,
  'process.nextTick': runSoon,
  setImmediate: runSoon,
  setTimeout: runSoon,
  Promise: (m, { values: [start = NULL] }) => {
    const results: Value[] = [];
    let isRejected = false;
    const resolve = native(({ values: [value = NULL] }) => (results.push(value), NULL));
    m.apply(start, [resolve, native(() => ((isRejected = true), NULL))]);
    return results.length === 1
      ? results[0]
      : results.length === 0 && isRejected && m.epoch !== 0
        ? NEVER
        : unknown();
  },
  Symbol: (m, { site }) => Object.assign(m.make('object'), { node: site }),
  Set: listed,
  Map: mapping,
  WeakMap: mapping,
  Boolean: truth,
  String: converted,
  Number: converted,
  parseInt: converted,
  require: (m, { values: [path], site }) => {
    const text = stringOf(path);
    if (text === undefined) return undefined;
    return moduleAt(
      m,
      text.startsWith('.') ? posix.join(posix.dirname(m.program.moduleOf(site).path), text) : text,
    );
  },
  'path.join': joinPaths,
  'path.resolve': joinPaths,
  'path.basename': (_, { values }) =>
    scalar(posix.basename(textOf(values[0]), stringOf(values[1]))),
  'path.dirname': (_, { values }) => scalar(posix.dirname(textOf(values[0]))),
  'path.extname': (_, { values }) =>
    textOf(values[0]).includes(HOLE) ? undefined : scalar(posix.extname(textOf(values[0]))),
  'fs.readdirSync': (m, { values: [path] }) => {
    const folder = `${posix.normalize(textOf(path)).replace(/^\/|\/$/g, '')}/`.replace(
      /^\.?\//,
      '',
    );
    const inside = m.program.modules.filter((module) => module.path.startsWith(folder));
    const names = new Set(
      inside.map((module) => module.path.slice(folder.length).split('/')[0] ?? ''),
    );
    return names.size > 0 ? m.list([...names].map((name) => scalar(name))) : undefined;
  },
  'util.promisify': (m, { values: [inner = NULL] }) =>
    inner.is === 'function'
      ? Object.assign(
          native(
            ({ values, self }) => (
              m.apply(inner, [...values, native(() => NULL)], { self }),
              unknown()
            ),
            inner.label,
          ),
        )
      : inner,
  'util.callbackify': first,
  'lodash.isNil': isNothing,
  'lodash.isUndefined': isNothing,
  'lodash.isEmpty': (_, { values: [value] }) =>
    isLacking(value) ? scalar(true, value.mark) : undefined,

  list: listed,
  tuple: listed,
  set: listed,
  frozenset: listed,
  sorted: listed,
  dict: mapping,
  bool: truth,
  str: converted,
  int: converted,
  any: (m, { values: [list] }) => (list?.is === 'list' ? quantify(m, list, false) : undefined),
  all: (m, { values: [list] }) => (list?.is === 'list' ? quantify(m, list, true) : undefined),
  hasattr: (m, { values: [object = NULL, key = NULL] }) => contains(m, object, key),
  'os.getenv': (m, call) =>
    m.apply(m.member(environment(m), 'get'), [
      ...call.values,
      ...flatten(call.keywords?.fields?.get('default')),
    ]),
  'functools.wraps': () => native(({ values }) => values[0] ?? NULL),
  'functools.update_wrapper': first,
  'functools.cache': first,
  'functools.lru_cache': (_, { values }) =>
    values[0]?.is === 'function' ? values[0] : native(({ values: [inner] }) => inner),
  'importlib.import_module': (m, { values, site }) => moduleNamed(m, textOf(values[0]), site),
};

/** The functions of the languages' own libraries that set-up code and checks lean on. */
export function callGlobal(
  m: Machine,
  call: Call,
  { package: from, name, base, call: made }: Library,
): Value | undefined {
  if (made) return undefined;
  const holder = base?.library?.name || from.replace(/-es$/, '');
  const key = holder === '' ? name : `${holder}.${name}`;
  return Object.hasOwn(GLOBALS, key) ? GLOBALS[key]?.(m, call) : undefined;
}
