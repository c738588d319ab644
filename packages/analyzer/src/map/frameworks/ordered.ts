import { NONE, Op } from '@bug-hunter/code-index/internal';
import {
  NULL,
  flatten,
  isOpaque,
  isThing,
  option,
  scalar,
  stringOf,
  textOf,
  type Call,
  type Value,
} from '../../evaluate/values.js';
import { HOLE } from '../../resolve/constants.js';
import { meaningOf } from '../access/meanings.js';
import { VERBS, arityOf, coreOf, each, pathsOf, regexOf } from '../framework.js';
import type { Application, Method } from '../framework.js';
import { links } from '../links.js';
import type { Scope } from '../paths.js';
import { Styles, type Link, type Router, type Style } from '../router.js';

/** What tells one of the routers that run middleware in the order in which it was added from another. */
export interface Family {
  style: Style;
  handlerType: string;
  /** The names of what makes an application, and not a part of one. */
  isApp: RegExp;
}

function isPath(app: Application, { values }: Call): boolean {
  const [value] = values;
  const isText = (one: Value): boolean =>
    one.is === 'scalar' ||
    regexOf(app, one) !== undefined ||
    (one.is === 'either' && textOf(one) !== HOLE);
  if (flatten(value).some(isText) || stringOf(value) === '') return true;
  if (values.length < 2 || !isOpaque(value)) return false;
  const isRead = value.library?.call === undefined || value.label === 'get';
  return isRead && /path|prefix|url|base|route$|root|mount|^get$|^$/i.test(value.label);
}

function scopesOf(app: Application, value: Value | undefined, isPrefix: boolean): Scope[] {
  if (value === undefined || stringOf(value) === '') return [{ pattern: '', isPrefix }];
  return flatten(value).map((one) => {
    const source = regexOf(app, one);
    return { pattern: source ?? textOf(one), isPrefix, isRegex: source !== undefined };
  });
}

/** Whether it calls its `next` with nothing, or hands it to another function. Nothing when it cannot be read. */
export function handsOn(app: Application, value: Value, { takes }: Style): boolean | undefined {
  const { program, r } = app.m;
  const core = coreOf(value);
  if (
    !core ||
    arityOf(app, value) === undefined ||
    (isThing(value) && value.library?.call && meaningOf(app.m, value))
  )
    return undefined;
  return r.uses.some([program.argument(core.node, takes.length - 1)], [Op.Read], (user, at) => {
    if (!program.isCall(user)) return program.op(user) === Op.Define;
    const isCallee = program.operand(user, 0) === at;
    return isCallee ? program.arity(user) === 2 : program.spelling(user) !== 'catch';
  });
}

/** The methods that Express, Koa's router, Hono and their like share. */
export function ordered(
  app: Application,
  { style, handlerType, isApp }: Family,
): Record<string, Method> {
  const { m } = app;
  /** Those that `route(path)` has given. */
  const single = new Set<Router>();
  // An error handler never sees an ordinary request.
  const linksOf = (values: readonly Value[], site: number): Link[] =>
    links(app, values, style, site).filter(({ value }) => arityOf(app, value) !== 4);

  function add(router: Router, method: string, path: Value | undefined, all: Link[]): void {
    const handler = all.at(-1);
    if (!handler) return;
    const paths = pathsOf(app, path);
    const goesOn = handsOn(app, handler.value, style);
    const isWide = method === 'ALL' || paths.some((one) => one.includes('*'));
    const isCheck =
      !coreOf(handler.value) && /^(?:user|role)$/.test(meaningOf(m, handler.value) ?? '');
    if (!isCheck && !(isWide && (goesOn ?? !coreOf(handler.value)))) {
      for (const one of paths)
        router.add({ methods: [method], path: one, chain: all.slice(0, -1), handler, handlerType });
      if (!goesOn || !isMiddleware(handler.value)) return;
    }
    for (const scope of scopesOf(app, path, false))
      router.use(scope, all, method === 'ALL' ? undefined : [method]);
  }

  /** The last thing that it does is to hand the request on. */
  function isMiddleware(value: Value): boolean {
    const { program, r } = m;
    const fn = coreOf(value)?.node ?? NONE;
    const next = program.argument(fn, style.takes.length - 1);
    const last = r.bodies.of(fn).findLast((node) => program.op(node) === Op.Call) ?? NONE;
    return program.origin(program.operand(last, 0)) === next && program.arity(last) === 2;
  }

  const route =
    (method: string): Method =>
    (router, { values, site }) => {
      // Koa's routes may have a name first, and Hono's may repeat the last path.
      const isNamed = values.length > 2 && stringOf(values[1])?.startsWith('/');
      const [path, ...rest] = values.slice(isNamed ? 1 : 0);
      const last =
        path?.is === 'function' ? router.parts.findLast((part) => part.is === 'route') : undefined;
      if (single.has(router)) add(router, method, undefined, linksOf(values, site));
      else if (last) add(router, method, scalar(last.route.path), linksOf(values, site));
      else if (rest.length === 0 || path?.is === 'function') return m.make('unknown');
      else add(router, method, path, linksOf(rest, site));
      return undefined;
    };

  const use: Method = (router, call) => {
    const path = isPath(app, call) ? call.values[0] : undefined;
    const paths = pathsOf(app, path);
    let before: Link[] = [];
    const flush = (isLast: boolean): void => {
      const handler = before.at(-1);
      const answers =
        handler &&
        isLast &&
        paths.some((one) => /\w/.test(one)) &&
        handsOn(app, handler.value, style) === false;
      if (answers) {
        for (const one of paths)
          router.add({
            methods: ['ALL'],
            path: one.endsWith('*') ? one : `${one}/*`,
            chain: before.slice(0, -1),
            handler,
            handlerType,
          });
      }
      const middleware = before.filter(
        ({ value }) => (arityOf(app, value) ?? Infinity) >= style.takes.length,
      );
      for (const scope of scopesOf(app, path, true))
        router.use(scope, answers ? middleware.filter((link) => link !== handler) : middleware);
      before = [];
    };
    const all = linksOf(call.values.slice(path ? 1 : 0), call.site);
    for (const link of all) {
      const inner = app.routerOf(link.value);
      if (inner) flush(false);
      else before.push(link);
      if (inner) for (const one of paths) router.mount(one, inner);
    }
    flush(before.length === all.length);
  };

  return {
    ...each([...VERBS, 'all'], (verb) => route(verb.toUpperCase())),
    del: route('DELETE'),
    use,
    new(router, call) {
      router.isRoot = isApp.test(call.callee.label);
      router.leaks = true;
      router.prefix = textOf(option(call, 'prefix') ?? NULL);
    },
    param(router, { values: [names, loader], site }) {
      // Express gives the value last, and Koa first.
      const takes: Style['takes'] =
        style === Styles.express
          ? [...Styles.express.takes, 'input']
          : ['input', ...Styles.pair.takes];
      for (const name of flatten(names))
        for (const link of links(app, [loader], { ...style, takes }, site))
          router.loaders.add(textOf(name), link);
    },
    /** `app.route('/a').get(…)`, or Hono's `app.route('/a', other)`. */
    route(router, { values: [path, other] }) {
      const mounted = app.routerOf(other);
      if (mounted) router.mount(textOf(path), mounted);
      if (other) return undefined;
      const [inner, holder] = app.nested(router.type);
      inner.leaks = true;
      single.add(inner);
      for (const one of pathsOf(app, path)) router.mount(one, inner);
      return holder;
    },
  };
}
