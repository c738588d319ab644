import type { Patterns } from '../regex/patterns.js';
import { HOLE } from '../resolve/constants.js';
import type { Placeholder, RoutePath } from '../resolve/entrances.js';

const GROUP = String.raw`(?:[^()\\]|\\.|\((?:[^()\\]|\\.){0,100}\)){0,200}`;
const FORMS = new RegExp(
  [
    String.raw`\(\?P?<(?<group>\w{1,80})>(?<pattern>${GROUP})\)`,
    String.raw`<(?<filtered>\w{1,80}):re:(?<filter>[^<>]{1,200})>`,
    String.raw`<(?:(?<converter>[^<>:]{1,200}):)?(?<angled>\w{1,80})>`,
    String.raw`\{(?<braced>\w{1,80})(?<rest>\*)?\d?\??(?::(?<format>(?:[^{}]|\{[\d,]{1,9}\}){1,200}))?\}`,
    String.raw`(?<![:?]):(?<plain>[A-Za-z_]\w{0,80})(?:\((?<inner>${GROUP})\)|\{(?<limit>[^{}]{1,200})\})?(?<many>[*+])?\??`,
    String.raw`\*(?<splat>[A-Za-z_]\w{0,80})`,
    String.raw`\((?<unnamed>(?:[.[\\])${GROUP})\)`,
  ].join('|'),
  'g',
);
const UUID = '00000000-0000-4000-8000-000000000000';

const CONVERTERS: ReadonlyMap<string, Placeholder['holds']> = new Map([
  ...['int', 'float', 'uuid', 'slug', 'any'].map((name) => [name, 'word'] as const),
  ...['', 'str', 'string', 'default'].map((name) => [name, 'segment'] as const),
  ['path', 'anything'],
]);

/** What `string(length=2)` and its like hold. */
function ofConverter(converter: string): Placeholder['holds'] | undefined {
  return CONVERTERS.get(converter.replace(/\(.*/, ''));
}

function ofPattern(pattern: string): Placeholder['holds'] {
  // Express 4 reads it as `.*`.
  if (pattern === '*') return 'anything';
  if (/^\[\^\/\.?\][*+]\??$/.test(pattern)) return 'segment';
  // `[A-z]` holds the marks between the two alphabets.
  const isWord = !/[^\w()[\]{},|?*+:-]|[A-Z\d]-[a-z]/.test(pattern.replace(/\\[dw-]/g, '_'));
  return isWord ? 'word' : { pattern };
}

/** Flask writes `<int:id>` and Bottle `<id:int>`; Starlette writes `{id:int}` and Ninja `{int:id}`. */
function ofPair(name: string, converter: string): Placeholder {
  const swapped =
    ofConverter(converter) === undefined && /^\w+$/.test(converter) && ofConverter(name);
  if (swapped) return { name: converter, holds: swapped, sample: sampleOf(name) };
  const isPattern = !/^\w+(?:\(.*\))?$/.test(converter);
  const holds = ofConverter(converter) ?? (isPattern ? ofPattern(converter) : 'unknown');
  return { name, holds, sample: sampleOf(converter) };
}

function sampleOf(form: string): string {
  if (/uuid/i.test(form)) return UUID;
  return (
    /^\(?(\w+)\|/.exec(form)?.[1] ??
    /^any\((\w+)/.exec(form)?.[1] ??
    (/^\[(?![^\]]*(?:\\[dw]|0-9|\^))/.test(form) ? 'a' : '1')
  );
}

/** Reads `:name`, `<int:name>`, `{name:path}`, `(?P<name>…)` and their like. */
export function readPath(written: string): RoutePath {
  const placeholders: Placeholder[] = [];
  let unnamed = 0;
  const text = written
    // An optional part of Express 5.
    .replace(/\{([/.*][^{}]*)\}/g, '$1')
    .replace(FORMS, (...match: unknown[]) => {
      const at = match.at(-1) as Record<string, string | undefined>;
      const name =
        at.group ?? at.filtered ?? at.angled ?? at.braced ?? at.plain ?? at.splat ?? `${unnamed++}`;
      const pattern = at.pattern ?? at.filter ?? at.inner ?? at.limit ?? at.unnamed;
      let placeholder = ofPair(name, at.converter ?? at.format ?? '');
      if (pattern !== undefined)
        placeholder = { name, holds: ofPattern(pattern), sample: sampleOf(pattern) };
      if (at.splat ?? at.many ?? at.rest) placeholder.holds = 'anything';
      placeholders.push(placeholder);
      return `{${placeholder.name}}`;
    });
  return { text, placeholders };
}

/** What a regular expression for a path reads like as a path. */
export function plainPath(source: string): string {
  return source
    .replace(/^\^|(?:\$|\\Z)$/g, '')
    .replace(/\/\?$/, '/')
    .replace(/\\([./-])(?![^(]*\))/g, '$1');
}

/** `keepsSlash` is for routers that tell `/a/` from `/a`. */
export function joinPaths(parts: readonly string[], keepsSlash: boolean = false): string {
  const joined = `/${parts.join('/')}`.replace(/\/+/g, '/');
  const endsInSlash = keepsSlash && parts.join('').endsWith('/');
  return endsInSlash ? joined : joined.replace(/(?<=.)\/$/, '');
}

/** A URL that the route answers. */
export function samplePath({ text, placeholders }: RoutePath): string {
  const filled = placeholders.reduce(
    (path, { name, sample }) => path.replace(`{${name}}`, sample),
    text,
  );
  return filled.replaceAll(HOLE, '').replaceAll('*', '1').replace(/\/+/g, '/');
}

/** The paths at which a middleware runs. */
export interface Scope {
  pattern: string;
  /** It also runs for all that is below. */
  isPrefix: boolean;
  /** The pattern is a regular expression as it stands. */
  isRegex?: boolean;
}

/** Nothing when that cannot be told. */
export function covers(patterns: Patterns, scope: Scope, url: string): boolean | undefined {
  if (scope.isRegex) return patterns.test({ source: scope.pattern, flags: '' }, url);
  // Most scopes start with other words than the URL does.
  const start = /^(?:\/[\w-]+(?=\/|$))+/.exec(scope.pattern)?.[0] ?? '';
  if (url.startsWith('/') && !url.startsWith(start)) return false;
  const pattern = joinPaths([scope.pattern.replaceAll(HOLE, '')]).replace(/^\/\(/, '(');
  const path = joinPaths([url]);
  if (!/[:*{(<?+]/.test(pattern)) {
    return (
      pattern === path || (scope.isPrefix && path.startsWith(pattern === '/' ? '/' : `${pattern}/`))
    );
  }
  const source = pattern
    .replace(/\/\{?(?::\w+\*|\*\w+)\}?|\/\{\/\*\w+\}/g, '(?:/\u0002)?')
    .replace(/:\w+\+/g, '[^/]\u0002')
    .replace(/(?<!\?):\w+|\{\w+\}|<[\w:]+>/g, '[^/]+')
    .replace(/\/\*$/, '(?:/\u0002)?')
    .replace(/\.\*|(?<![\])])\*/g, '\u0002')
    .replaceAll('\u0002', '.*');
  return patterns.test(
    { source: `^(?:${source})${scope.isPrefix ? '(?:/|$)' : '/?$'}`, flags: '' },
    path,
  );
}
