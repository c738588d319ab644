import { HTTP_METHODS } from './entry-point-order.js';
import { consistsOf, pathShape } from './entry-point-path.js';
import type { EntryPointRef } from './entry-point.js';

/** Who a team says may call what. Each pattern is a whole path or name, with an optional method. */
export interface AccessPolicy {
  /** When it is stated, nothing else may be public. */
  public?: readonly string[] | undefined;
  role?: readonly string[] | undefined;
}

type Route = Pick<EntryPointRef, 'method' | 'path'>;

const isMethod = (word: string): boolean => HTTP_METHODS.some((one) => one === word);

/** The name of a socket's event may hold a space, so not every first word is a method. */
function parse(pattern: string): { method?: string; path: string } {
  const [first = '', ...rest] = pattern.trim().split(/\s+/);
  const path = rest.join(' ');
  const hasMethod = isMethod(first) || (/^[/*]/.test(path) && !first.startsWith('/'));
  return hasMethod ? { method: first.toUpperCase(), path } : { path: pattern.trim() };
}

/** Why a text is no pattern. */
export function patternMistake(pattern: string): string | undefined {
  const { method, path } = parse(pattern);
  if (method !== undefined && !isMethod(method))
    return `must start with its path, or with one of ${HTTP_METHODS.join(', ')}`;
  if (path === '') return 'needs a path such as "/health", or the name of a procedure';
  if (method !== undefined && !/^[/*]/.test(path)) return 'needs a path that starts with "/"';
  if (path.startsWith('!')) return 'cannot start with "!": list the exception under the other key';
  if (/^\w+:\/\/|\?\w+=/.test(path)) return 'must be a path alone, with no host and no query';
  if (/^\^|\$$|\/\.\*/.test(path)) return 'is no regular expression: only "*" stands for any text';
  if (/,|\s\//.test(path)) return 'must be one path: give each its own pattern';
  return undefined;
}

function hasMethod({ method }: Route, wanted: string | undefined): boolean {
  if (wanted === undefined) return true;
  if (method === undefined) return false;
  return (
    [method, 'ALL'].includes(wanted) || method === 'ALL' || `${wanted} ${method}` === 'GET HEAD'
  );
}

export function matchesPattern(route: Route, pattern: string): boolean {
  const { method, path } = parse(pattern);
  if (!hasMethod(route, method)) return false;
  const [shape, parts] = [pathShape(route.path), pathShape(path).split('*')];
  // With the slash, `/admin/*` covers `/admin` too.
  return consistsOf(shape, parts) || consistsOf(`${shape}/`, parts);
}

/** Whether it could match, were the route's whole path known. */
export function mayMatchPattern(route: Route, pattern: string): boolean {
  if (!route.path.includes('…')) return false;
  const { method, path } = parse(pattern);
  const known = { ...route, path: route.path.replaceAll('…', '').replace(/\/{2,}/g, '/') };
  const fits = consistsOf(pathShape(path), pathShape(route.path).split(/\/?…/));
  return matchesPattern(known, pattern) || (fits && hasMethod(route, method));
}

function precision(pattern: string): number {
  const { method, path } = parse(pattern);
  const shape = pathShape(path);
  const length = shape.includes('*') ? shape.replaceAll('*', '').length : shape.length + 2;
  return 2 * length + Number(method !== undefined);
}

/** What the policy says of a route. The most exact pattern decides, and of two equals the stricter. */
export function statedAccess(
  route: Route,
  policy: AccessPolicy = {},
): { access: keyof AccessPolicy; pattern: string } | undefined {
  return (['role', 'public'] as const)
    .flatMap((access) => (policy[access] ?? []).map((pattern) => ({ access, pattern })))
    .filter(({ pattern }) => matchesPattern(route, pattern))
    .sort((a, b) => precision(b.pattern) - precision(a.pattern))[0];
}
