import { NONE, Op } from '@bug-hunter/code-index/internal';
import { isThing, layersOf, native, optionsOf, textOf, flatten } from '../evaluate/values.js';
import type { Thing, Value } from '../evaluate/values.js';
import { makesHandler, putInside } from '../evaluate/wrappers.js';
import type { Application } from './framework.js';
import { links } from './links.js';
import { Styles, type Link, type Router, type Style } from './router.js';

// Go's `http.Handler`: a function, a value with the method `ServeHTTP`, or a router.

const MAX_NESTING = 12;
const MAX_BODY = 2000;
const HANDLER = /handle|^(?:h|f|fn|next)$/i;

const isOwn = (value: Value | undefined): value is Thing & { is: 'function' } =>
  value?.is === 'function' && value.node !== NONE;

/** A handler, and the routers to which it hands a request. */
interface Opened {
  value: Value;
  routers: Router[];
}

/** What a node of a function stands for, if it is read from what the function holds. */
function heldAt({ m }: Application, fn: Thing, node: number): Value | undefined {
  const { program } = m;
  const names: string[] = [];
  let at = program.origin(node);
  for (; program.op(at) === Op.Member; at = program.origin(program.operand(at, 0)))
    names.unshift(program.text(at));
  const isOuter = !program.isInside(at, fn.node);
  const root = isOuter ? m.identities.find(at, fn.scope) : program.op(at) === Op.This && fn.self;
  return root ? names.reduce<Value>((base, name) => m.member(base, name), root) : undefined;
}

/** The handlers whose `ServeHTTP` a function calls; else the one that it has been made around. */
function delegatesOf(app: Application, fn: Thing): Value[] {
  const { program, r } = app.m;
  const nodes = r.bodies.within(fn.node).slice(0, MAX_BODY);
  const held = (node: number): readonly Value[] => optionsOf(heldAt(app, fn, node));
  const served = nodes
    .filter((site) => program.is(site, Op.Call, 'ServeHTTP'))
    .flatMap((site) => held(program.operand(site, 1)));
  if (served.length > 0) return [...new Set(served)];
  const isGiven = (use: number): boolean =>
    program.is(use, Op.Read, HANDLER) &&
    program.isParameterOf(program.origin(use), program.owner(fn.node));
  return held(nodes.find(isGiven) ?? NONE).filter((one) => isOwn(one) && !makesHandler(app.m, one));
}

/** The `ServeHTTP` of the repository's own type, around the one function that its value holds. */
function serving(app: Application, value: Value): Value {
  const method = isThing(value) && value.parents.length > 0 && app.m.member(value, 'ServeHTTP');
  if (!method || method === value || !isOwn(method)) return value;
  const [held, other] = isOwn(value) ? [value] : [...(value.fields?.values() ?? [])].filter(isOwn);
  const bound = method.boundTo(value);
  if (held && !other) bound.wraps = held;
  return bound;
}

/** A library that is given a handler and the repository's middleware is taken to put that around it. */
function withMiddleware(app: Application, value: Value): Value {
  const call = isThing(value) ? value.library?.call : undefined;
  const middleware = flatten(app.m.list(call?.values ?? [])).filter((one) =>
    makesHandler(app.m, one),
  );
  if (!call || middleware.length === 0 || !isThing(value) || !value.wraps) return value;
  return app.m.apply(chainOf(app, middleware), [value.wraps], { site: call.site });
}

function open(app: Application, given: Value, depth: number = 0): Opened {
  const value = serving(app, withMiddleware(app, given));
  if (value.is === 'either' && depth < MAX_NESTING) {
    // Middleware that is put around a handler only with some setting is taken to be there.
    const all = value.options.map((one) => open(app, one, depth + 1));
    const size = (one: Opened): number => (isThing(one.value) ? layersOf(one.value).length : 0);
    return all.reduce((best, one) => (size(one) > size(best) ? one : best));
  }
  const last = isThing(value) ? layersOf(value).at(-1) : undefined;
  if (!last || !isThing(value) || depth > MAX_NESTING) return { value, routers: [] };
  const own = serving(app, last) === last ? app.routerOf(last) : undefined;
  if (own) return { value, routers: [own] };
  const inner = isOwn(last)
    ? delegatesOf(app, last)
    : last === value && !last.library?.call
      ? []
      : (last.library?.call?.values ?? [last]).filter((one) => serving(app, one) !== one);
  const opened = inner.map((one) => open(app, one, depth + 1));
  const [only, other] = opened.map((one) => one.value).filter(isThing);
  if (only && !other && (last.scope?.fn !== undefined || last.self || last.library))
    putInside(last, only);
  return { value, routers: [...new Set(opened.flatMap(({ routers }) => routers))] };
}

/** What `http.StripPrefix` takes off the path on the way in. */
function strippedBy(value: Value): string {
  const calls = (isThing(value) ? layersOf(value) : []).flatMap(({ library }) =>
    library?.name === 'StripPrefix' ? (library.call ?? []) : [],
  );
  return calls.map(({ values }) => textOf(values[0])).join('');
}

export interface Attached {
  methods: readonly string[];
  path: string;
  value: Value | undefined;
  site: number;
  chain?: readonly Link[];
  style?: Style;
  endpoint?: string;
  /** The type of router that sees only the rest of the path, when it is put there. */
  relative?: { type: string; path: string };
}

/** Adds a route; or mounts the routers behind its handler, with what is around them as middleware. */
export function attach(app: Application, router: Router, route: Attached): void {
  const { methods, path, site, chain = [], style = Styles.http, relative, endpoint } = route;
  if (!route.value || route.value.is === 'scalar') return;
  const { value, routers } = open(app, route.value);
  const inner = routers.filter((one) => one !== router);
  if (routers.length === 0)
    router.add({ methods, path, chain, endpoint, handler: { value, style, site } });
  const isBare = isThing(value) && !value.wraps && value.is !== 'function';
  const around = isBare ? [] : links(app, [value], style, site);
  for (const one of inner) {
    const prefix = relative?.type === one.type ? relative.path : strippedBy(value);
    router.mount(one.isEndpoint ? path : prefix, one, [...chain, ...around]);
  }
}

/** Middleware that is given the next handler, and makes one around it. */
export function wrappers(
  app: Application,
  values: readonly (Value | undefined)[],
  site: number,
  style: Style = Styles.http,
): Link[] {
  return links(app, values, style, site).map((link) => {
    if (!optionsOf(link.value).some(isOwn)) return link;
    const name = isThing(link.value) ? link.value.label : undefined;
    return { ...link, name, value: serving(app, app.m.apply(link.value, [app.next], { site })) };
  });
}

/** A function that puts each of the middleware around a handler, the first outermost. */
export function chainOf({ m }: Application, middleware: readonly Value[]): Thing {
  const all = flatten(m.list(middleware));
  return native(({ values: [handler], site }) =>
    all.reduceRight((inner, one) => inner && m.apply(one, [inner], { site }), handler),
  );
}

/** Sets up a router that answers as a handler, to which middleware hands a request on. */
export function asHandler({ m, next }: Application, holder: Value | undefined): undefined {
  if (isThing(holder)) holder.define('ServeHTTP', ({ values }) => m.apply(next, values));
}
