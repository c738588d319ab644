import { posix } from 'node:path';
import { HOLE } from '../resolve/constants.js';
import type { Global, Machine } from './machine.js';
import { MAX_TEXT, concatenate, contains, equals, verdict } from './operators.js';
import { environment } from './settings.js';
import { NULL, isLacking, markOf, scalar, stringOf, textOf, unknown } from './values.js';
import type { Call, Library, Value } from './values.js';

/** A call of such a type only converts a function. */
const FUNCTION_TYPE = /^(?:HandlerFunc|MiddlewareFunc|Middleware|Handle)$/;
const VERB = /%[-+# 0-9.]{0,12}([a-zA-Z%])/g;

/** The method of texts or of lists that does the same. The first argument is the receiver here. */
const like =
  (name: string): Global =>
  (m, { self = NULL, values }) => {
    if (isLacking(self)) return self;
    return self.is === 'scalar' || self.is === 'list'
      ? m.apply(
          m.member(self.is === 'scalar' ? scalar(textOf(self), self.mark) : self, name),
          values,
        )
      : undefined;
  };

const joinPath: Global = (_, { values }) => {
  const path = posix.join(...values.map(textOf)).replace(/(?<=.)\/$/, '');
  return path === HOLE || path.length > MAX_TEXT ? undefined : scalar(path === '.' ? '' : path);
};

const trimSuffix: Global = (_, { self, values: [end] }) => {
  if (self?.is !== 'scalar' || isLacking(self)) return self;
  const [text, suffix] = [textOf(self), stringOf(end)];
  return scalar(suffix && text.endsWith(suffix) ? text.slice(0, -suffix.length) : text, self.mark);
};

const format: Global = (m, { values: [template, ...values] }) => {
  const texts = stringOf(template)?.split(VERB);
  if (!texts) return undefined;
  let next = 0;
  const fill = (verb: string): Value =>
    verb === '%' ? scalar('%') : (values[next++] ?? unknown());
  return concatenate(
    m,
    texts.map((text, at) => (at % 2 === 0 ? scalar(text) : fill(text))),
  );
};

const FUNCTIONS: ReadonlyMap<string, Global> = new Map(
  Object.entries<Global>({
    'strings.ToLower': like('toLowerCase'),
    'strings.ToUpper': like('toUpperCase'),
    'strings.TrimSpace': like('trim'),
    'strings.Trim': like('strip'),
    'strings.TrimLeft': like('lstrip'),
    'strings.TrimRight': like('rstrip'),
    'strings.TrimPrefix': like('removeprefix'),
    'strings.TrimSuffix': trimSuffix,
    'strings.HasPrefix': like('startsWith'),
    'strings.HasSuffix': like('endsWith'),
    'strings.Contains': like('includes'),
    'strings.Index': like('indexOf'),
    'strings.Split': like('split'),
    'strings.ReplaceAll': like('replaceAll'),
    'strings.Join': like('join'),
    'strings.EqualFold': (_, { self = NULL, values: [other = NULL] }) =>
      verdict(equals(self, other), self, other),
    'slices.Contains': (m, { self = NULL, values: [item = NULL] }) => contains(m, self, item),
    'slices.Clone': (m, { self = NULL }) => m.spread([self]),
    'slices.Concat': (m, { self = NULL, values }) => m.spread([self, ...values]),
    'path.Join': joinPath,
    'path.Clean': joinPath,
    'net/url.JoinPath': joinPath,
    'fmt.Sprintf': format,
    'os.Getenv': (m, { values: [name] }) =>
      stringOf(name) === undefined ? unknown(markOf(name)) : m.member(environment(m), textOf(name)),
  }),
);

/** The functions of Go's own library that set-up code and checks lean on. */
export function callGoLibrary(m: Machine, call: Call, library: Library): Value | undefined {
  const { package: from, name, base } = library;
  // `once.Do(…)`, and `group.Go(…)` of a wait group.
  if (/^(?:Do|Go)$/.test(name) && call.values[0]?.is === 'function')
    return m.apply(call.values[0], []);
  const isOfPackage = !library.call && base?.library?.name === '';
  const [given, other] = call.values;
  // A package may also have a function `Middleware` that makes some of its options.
  const isConverted =
    FUNCTION_TYPE.test(name) && (name !== 'Middleware' || given?.is === 'function');
  if (isOfPackage && isConverted && given && !other) return given;
  return isOfPackage ? FUNCTIONS.get(`${from}.${name}`)?.(m, call) : undefined;
}

/** `http.MethodGet` and its like, which the routers have too. */
export function goConstant({ base, name }: Library): Value | undefined {
  const verb = /^Method(Get|Head|Post|Put|Patch|Delete|Connect|Options|Trace)$/.exec(name)?.[1];
  return verb && base?.library?.name === '' ? scalar(verb.toUpperCase()) : undefined;
}
