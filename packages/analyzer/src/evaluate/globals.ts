import { posix } from 'node:path';
import { entriesOf, keyOf } from './built-ins.js';
import { copyFields, membersOf } from './collections.js';
import { FILE_FUNCTIONS } from './files.js';
import { quantify } from './lists.js';
import type { Global, Machine } from './machine.js';
import { metadataOf, setMetadata } from './metadata.js';
import { valueNamed } from './modules.js';
import { contains, truthOf, verdict } from './operators.js';
import { environment } from './settings.js';
import {
  NEVER,
  NULL,
  flatten,
  isLacking,
  isNull,
  isOpaque,
  isThing,
  native,
  scalar,
  stringOf,
  textOf,
  unknown,
  type Call,
  type Library,
  type Thing,
  type Value,
} from './values.js';

const first: Global = (_, { values }) => values[0] ?? NULL;
const truth: Global = (m, { values: [value = NULL] }) => verdict(truthOf(m, value), value);
const isNothing: Global = (_, { values: [value = NULL] }) =>
  verdict(isOpaque(value) || value.is === 'either' ? undefined : isNull(value), value);
const listed: Global = (m, { values: [from] }) =>
  from?.is === 'object'
    ? entriesOf(m, from, 'keys')
    : from && (isOpaque(from) || isLacking(from))
      ? from
      : (membersOf(m, from) ?? m.spread(from ? [from] : []));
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

const forEach: Global = (m, { values: [all, callback = NULL] }) =>
  all?.is === 'list' || all?.is === 'object'
    ? m.apply(m.member(all, 'forEach'), [callback])
    : undefined;

function joined(m: Machine, ...objects: (Thing | undefined)[]): Thing {
  const all = m.make('object');
  for (const object of objects) copyFields(m, all, object ?? NULL);
  return all;
}

const GLOBALS: ReadonlyMap<string, Global> = new Map(
  Object.entries<Global>({
    'Object.keys': (m, { values }) => entriesOf(m, values[0], 'keys'),
    'Object.getOwnPropertyNames': (m, { values }) => entriesOf(m, values[0], 'keys'),
    'Object.values': (m, { values }) => entriesOf(m, values[0], 'values'),
    'Object.entries': (m, { values }) => entriesOf(m, values[0], 'entries'),
    'Object.fromEntries': mapping,
    'Object.freeze': first,
    'Object.getPrototypeOf': (_, { values: [value] }) =>
      isThing(value) ? value.parents[0] : undefined,
    'Object.create': (m, { values }) =>
      m.make('object').inherit(values.slice(0, 1).filter(isThing)),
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
      m.apply(start, [
        resolve,
        native(({ values }) => ((isRejected = true), m.raise(values[0] ?? NULL), NULL)),
      ]);
      return results.length === 1
        ? results[0]
        : results.length === 0 && isRejected && m.epoch !== 0
          ? NEVER
          : unknown();
    },
    Symbol: (m, { site }) => m.make('object', '', site),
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
      return m.modules.at(
        text.startsWith('.')
          ? posix.join(posix.dirname(m.program.moduleOf(site).path), text)
          : text,
      );
    },
    ...FILE_FUNCTIONS,
    'util.promisify': (m, { values: [inner = NULL] }) =>
      inner.is === 'function'
        ? native(({ values, self }) => {
            m.apply(inner, [...values, native(() => NULL)], { self });
            return unknown();
          }, inner.label)
        : inner,
    'util.callbackify': first,
    'lodash.each': forEach,
    'lodash.forEach': forEach,
    'lodash.forOwn': forEach,
    'lodash.get': (m, { values: [object = NULL, path] }) =>
      stringOf(path)
        ?.split('.')
        .reduce((base, name) => m.member(base, name), object),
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
    len: (_, { values: [value = NULL] }) => (isLacking(value) ? scalar(0, value.mark) : undefined),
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
    'importlib.import_module': (m, { values, site }) => m.modules.named(textOf(values[0]), site),
    'module_loading.import_string': (m, { values, site }) => valueNamed(m, textOf(values[0]), site),
    'functools.partial': (m, { values: [inner = NULL, ...before], keywords }) => {
      const made = native(
        (call) =>
          m.apply(inner, [...before, ...call.values], {
            ...call,
            keywords: joined(m, keywords, call.keywords),
          }),
        isThing(inner) ? inner.label : '',
      );
      made.wraps = isThing(inner) ? inner : undefined;
      return made;
    },
    'typing.cast': (_, { values }) => values[1],
    staticmethod: first,
    enumerate: (m, { values: [list] }) =>
      list?.is === 'list'
        ? m
            .list(list.items?.map((item, at) => m.list([scalar(at), item])) ?? [])
            .partial(list.isPartial)
        : undefined,
    getattr: (m, { values: [object = NULL, name, fallback] }) => {
      if (stringOf(name) === undefined) return undefined;
      const value = m.member(object, textOf(name));
      return fallback && isNull(value) && !value.mark ? fallback : value;
    },
    setattr: (m, { values: [object = NULL, name, value = NULL] }) =>
      stringOf(name) === undefined ? undefined : (m.store(object, textOf(name), value), NULL),
  }),
);

/** Their calls, such as `config('PREFIX', default='/api')`, read the environment. */
const SETTINGS_READERS = /^(?:starlette|decouple|environ|environs)$/;

const NAMES: ReadonlySet<string | undefined> = new Set(
  [...GLOBALS.keys()].map((key) => key.split('.').at(-1)),
);

/** The functions of the languages' own libraries that set-up code and checks lean on. */
export function callGlobal(
  m: Machine,
  call: Call,
  { package: from, name, base, call: made }: Library,
): Value | undefined {
  // Many libraries have a reader of the environment by this name.
  if (name === 'getEnv' && !made) return GLOBALS.get('os.getenv')?.(m, call);
  if (
    SETTINGS_READERS.test(from) &&
    /^(?:[cC]onfig|Env|str|bool|int)$/.test(name) &&
    stringOf(call.values[0]) !== undefined
  ) {
    const fallback =
      call.keywords?.fields?.get('default') ?? (from === 'environs' ? call.values[1] : undefined);
    if (fallback?.is === 'scalar') return scalar(fallback.value, 'setting');
  }
  if (made || !NAMES.has(name)) return undefined;
  const holder = base?.library?.name || from.replace(/-es$/, '');
  const key = holder === '' ? name : `${holder}.${name}`;
  return GLOBALS.get(key)?.(m, call);
}
