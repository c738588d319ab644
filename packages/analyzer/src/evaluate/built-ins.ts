import { copyFields } from './collections.js';
import { listMethod } from './lists.js';
import type { Machine } from './machine.js';
import { contains } from './operators.js';
import { environment } from './settings.js';
import { textMethod } from './texts.js';
import {
  NULL,
  isLacking,
  isNull,
  isOfCaller,
  isOpaque,
  native,
  scalar,
  stringOf,
  unknown,
} from './values.js';
import type { Call, Native, Scalar, Thing, Value } from './values.js';

const ENVIRONMENTS: ReadonlyMap<string, string> = new Map([
  ['process', 'env'],
  ['Bun', 'env'],
  ['os', 'environ'],
]);
const REGEX_METHODS: ReadonlySet<string> = new Set([
  'test',
  'exec',
  'match',
  'fullmatch',
  'search',
]);

/** The keys of an object, its values, or pairs of both. */
export function entriesOf(m: Machine, object: Value | undefined, part: string): Value {
  if (object === undefined || object.is === 'either' || isOpaque(object))
    return unknown(object?.mark);
  if (object.is === 'scalar') return isLacking(object) ? object : m.list([]);
  const pairs = object.items?.map((item, at): [string, Value] => [`${at}`, item]) ?? [
    ...(object.fields ?? []),
  ];
  const items = pairs.map(([key, value]) =>
    part === 'keys' ? scalar(key) : part === 'values' ? value : m.list([scalar(key), value]),
  );
  return m.list(items).partial(object.isPartial);
}

/** The key of a `Map`, which may be an object. */
export function keyOf(value: Value | undefined): string | undefined {
  if (value?.is === 'scalar')
    return typeof value.value === 'number' ? `${value.value}` : stringOf(value);
  return value === undefined || value.is === 'either' || value.node < 0
    ? undefined
    : `\0${value.node}`;
}

/** The methods of a mapping, whose keys are its fields. */
function mappingMethod(m: Machine, object: Thing, name: string): Native | undefined {
  const read = ({ values: [key, fallback] }: Call): Value => {
    const field = keyOf(key);
    if (field === undefined)
      return key && (isLacking(key) || isOfCaller(key)) ? key : unknown(object.mark);
    const value = m.member(object, field);
    if (fallback === undefined || !isNull(value)) return value;
    return fallback.is === 'scalar' && !fallback.value && isLacking(value)
      ? value
      : value.mark === 'setting' && fallback.is === 'scalar'
        ? scalar(fallback.value, 'setting')
        : isLacking(value)
          ? value
          : fallback;
  };
  switch (name) {
    case 'get':
    case 'pop':
      return read;
    case 'set':
    case 'setdefault':
      return (call) => {
        const [key, value = NULL] = call.values;
        const field = keyOf(key);
        if (field === undefined) object.isPartial ||= object.epoch === m.epoch;
        else if (name === 'set' || !object.fields?.has(field)) m.store(object, field, value, true);
        return name === 'set' ? object : read(call);
      };
    case 'has':
    case 'hasOwnProperty':
      return ({ values: [key] }) => contains(m, object, scalar(keyOf(key) ?? '\0'));
    case 'keys':
    case 'values':
    case 'entries':
    case 'items':
      return () => entriesOf(m, object, name);
    case 'forEach':
      return ({ values: [callback = NULL] }) => {
        for (const [key, value] of [...(object.fields ?? [])])
          m.apply(callback, [value, scalar(key)]);
        return NULL;
      };
    case 'update':
    case 'copy':
      return ({ values, keywords }) => {
        const target = name === 'copy' ? m.make('object') : object;
        for (const source of name === 'copy' ? [object] : [...values, keywords ?? NULL])
          copyFields(m, target, source);
        return target;
      };
    default:
      return undefined;
  }
}

/** A promise stands for its value. */
function promiseMethod(m: Machine, value: Value, name: string): Native | undefined {
  if (name === 'catch' || name === 'finally') return () => value;
  return name === 'then'
    ? ({ values: [callback] }): Value => (callback ? m.apply(callback, [value]) : value)
    : undefined;
}

/** What the language gives a value of this kind under a name. */
export function builtInMember(m: Machine, base: Scalar | Thing, name: string): Value | undefined {
  // A function is a handler by itself.
  if (name === 'ServeHTTP' && (base.is === 'function' || (base.is === 'library' && base.wraps)))
    return base;
  let method = promiseMethod(m, base, name);
  if (base.is === 'scalar') {
    if (base.value === null && !method)
      return name === 'length' && m.r.language.isTyped && !base.mark ? scalar(0) : undefined;
    // A member of an enumeration stands for its value.
    if (name === 'value' && m.r.language.hasPythonObjects) return base;
    const text = stringOf(base);
    if (name === 'length') return text === undefined ? undefined : scalar(text.length, base.mark);
    method ??= textMethod(m, base, name);
  } else if (base.items) {
    if (name === 'length') return base.isPartial ? unknown() : scalar(base.items.length);
    if (/^-?\d+$/.test(name))
      return base.items.at(Number(name)) ?? (base.isPartial ? unknown() : NULL);
    method ??= listMethod(m, base, name);
  } else if (base.is === 'function') {
    const own = m.program.text(base.node).split('.').at(-1) ?? '';
    if (name === 'name' || name === '__name__') return own === '' ? unknown() : scalar(own);
    if (name === 'constructor' || name === 'length') return unknown();
  } else if (base.is === 'object') {
    if (name === 'length' && (m.r.language.hasPythonObjects || m.r.language.isTyped))
      return unknown();
    const isPlain = base.parents.every(({ lookUp }) => lookUp);
    method ??= regexMethod(m, base, name) ?? (isPlain ? mappingMethod(m, base, name) : undefined);
  } else if (name === 'SAFE_METHODS') {
    return m.list(['GET', 'HEAD', 'OPTIONS'].map((verb) => scalar(verb)));
  } else if (base.library?.package === '$app' && name === 'base') {
    return scalar('');
  } else if (base.library && ENVIRONMENTS.get(base.label) === name) {
    return environment(m);
  } else {
    method ??= regexMethod(m, base, name);
  }
  return method && native(method, name);
}

function regexMethod(m: Machine, { node }: Thing, name: string): Native | undefined {
  if (node < 0 || !REGEX_METHODS.has(name)) return undefined;
  const reach = name === 'match' ? 'start' : name === 'fullmatch' ? 'whole' : 'own';
  const pattern = m.r.constants.regex(node, reach);
  if (!pattern) return undefined;
  return ({ values: [subject] }) => {
    const text = stringOf(subject);
    const isFound = text === undefined ? undefined : m.r.patterns.test(pattern, text);
    if (isLacking(subject)) return subject;
    return isFound === undefined
      ? unknown()
      : isFound && name !== 'test'
        ? m.list([unknown()]).partial()
        : scalar(isFound, subject?.mark);
  };
}
