import {
  flatten,
  given,
  isOpaque,
  isThing,
  native,
  option,
  stringOf,
  textOf,
  type Call,
  type Value,
} from '../../evaluate/values.js';
import { HOLE } from '../../resolve/constants.js';
import { VERBS, arityOf, coreOf, each, links, methodsOf, pathsOf, regexOf } from '../framework.js';
import type { Application, Framework, Method } from '../framework.js';
import type { Scope } from '../paths.js';
import { Styles, type Router, type Style } from '../router.js';

/** Express, and the routers that also run middleware in the order in which it was added. */
export function express(app: Application): Framework {
  const { m } = app;
  const isPath = (value: Value | undefined, call: Call): boolean =>
    flatten(value).some(
      (one) =>
        one.is === 'scalar' ||
        regexOf(app, one) !== undefined ||
        (one.is === 'either' && textOf(one) !== HOLE),
    ) ||
    stringOf(value) === '' ||
    (value?.is === 'unknown' &&
      call.values.length > 1 &&
      /path|prefix|url|base|route|root|mount|^$/i.test(value.label)) ||
    (value?.is === 'library' && call.values.length > 1 && value.library?.name === 'get');

  const scopesOf = (value: Value | undefined, isPrefix: boolean): Scope[] =>
    (value === undefined || stringOf(value) === '' ? [undefined] : flatten(value)).map((one) => {
      const source = regexOf(app, one);
      return {
        pattern: source ?? (one ? textOf(one) : ''),
        isPrefix,
        isRegex: source !== undefined,
      };
    });

  /** Whether a function can hand the request on. An error handler never sees an ordinary one. */
  const handsOn = (value: Value, style: Style): boolean =>
    (arityOf(app, value) ?? 9) >= style.takes.length;

  function family(style: Style, handlerType: string, isApp: RegExp): Record<string, Method> {
    const add = (
      router: Router,
      methods: string[],
      path: Value | undefined,
      values: readonly Value[],
      site: number,
    ): void => {
      const all = links(app, values, style, site);
      const last = all.at(-1);
      if (!last) return;
      const paths = pathsOf(app, path);
      const isWide =
        paths.some((one) => one.includes('*')) || (methods[0] === 'ALL' && callsNext(last.value));
      if (isWide && handsOn(last.value, style) && (callsNext(last.value) || !coreOf(last.value))) {
        for (const scope of scopesOf(path, false))
          router.parts.push({
            is: 'use',
            scope,
            links: all,
            methods: methods[0] === 'ALL' ? undefined : methods,
          });
        return;
      }
      for (const one of paths)
        router.add({
          kind: 'http',
          methods,
          path: one,
          chain: all.slice(0, -1),
          handler: last,
          handlerType,
        });
    };
    /** Whether it calls its `next` with nothing, or hands it to another function. */
    const callsNext = (value: Value): boolean => {
      const { program, r } = m;
      const fn = coreOf(value)?.node;
      const next = fn === undefined ? undefined : program.arguments(fn)[style.takes.length - 1];
      return r.uses
        .of(next ?? -1)
        .flatMap((read) => r.uses.of(read).map((user) => [read, user] as const))
        .some(
          ([read, user]) =>
            program.isCall(user) &&
            (program.operand(user, 0) !== read
              ? program.spelling(user) !== 'catch'
              : program.arity(user) === 2),
        );
    };
    const route =
      (methods: string[]): Method =>
      (router, call) => {
        const { values, site } = call;
        // Koa's routes may have a name first, and Hono's may repeat the last path.
        const isNamed = values.length > 2 && stringOf(values[1])?.startsWith('/');
        const [path, ...rest] = values.slice(isNamed ? 1 : 0);
        if (router.name !== '') add(router, methods, undefined, values, site);
        else if (path?.is === 'function' || rest.length === 0) {
          const last = router.parts.findLast((part) => part.is === 'route');
          if (path?.is === 'function' && last)
            add(router, methods, { is: 'scalar', value: last.route.path }, values, site);
          else return m.make('unknown');
        } else add(router, methods, path, rest, site);
        return undefined;
      };
    const use: Method = (router, call) => {
      const path = isPath(call.values[0], call) ? call.values[0] : undefined;
      let before = links(app, [], style, call.site);
      const flush = (): void => {
        const paths = pathsOf(app, path);
        const last = before.at(-1);
        if (last && !handsOn(last.value, style) && paths.some((one) => /\w/.test(one))) {
          for (const one of paths)
            router.add({
              kind: 'http',
              methods: ['ALL'],
              path: one.endsWith('*') ? one : `${one}/*`,
              chain: before.slice(0, -1),
              handler: last,
              handlerType,
            });
        } else {
          const middleware = before.filter(({ value }) => handsOn(value, style));
          for (const scope of scopesOf(path, true))
            router.parts.push({ is: 'use', scope, links: middleware });
        }
        before = [];
      };
      for (const link of links(app, call.values.slice(path ? 1 : 0), style, call.site)) {
        const inner = app.routerOf(link.value);
        if (!inner) {
          if (arityOf(app, link.value) !== 4) before.push(link);
          continue;
        }
        flush();
        for (const one of pathsOf(app, path)) router.mount(one, inner);
      }
      flush();
      return undefined;
    };
    return {
      ...each([...VERBS, 'all'], (verb) => route([verb.toUpperCase()])),
      del: route(['DELETE']),
      use,
      new(router, call) {
        router.isRoot = isApp.test(call.callee.label);
        router.leaks = true;
        router.prefix = textOf(option(call, 'prefix') ?? { is: 'scalar', value: '' });
        return undefined;
      },
      /** `app.route('/a').get(…)`, or Hono's `app.route('/a', other)`. */
      route(router, call) {
        const inner = app.routerOf(given(call, 1));
        if (inner || call.values.length > 1)
          return inner && void router.mount(textOf(call.values[0]), inner);
        return below(router, call, 'one path');
      },
    };
  }

  function below(router: Router, call: Call, name: string): Value {
    const holder = m.libraries.at([m.r.api.type(router.type)], '', 0);
    const inner = Object.assign(app.router(router.type, holder), { leaks: true, name });
    for (const path of pathsOf(app, call.values[0])) router.mount(path, inner);
    return holder;
  }

  const hono = family(Styles.pair, 'HonoHandler', /Hono$/);
  const koa = family(Styles.pair, 'KoaHandler', /^koa$/i);
  const setPrefix: Method = (router, { values }) => void (router.prefix = textOf(values[0]));
  return {
    routers: {
      ExpressRouter: {
        ...family(Styles.express, 'ExpressHandler', /^(?:express|connect)$/),
        ws(router, { values: [path, ...rest], site }) {
          const all = links(app, rest, Styles.express, site);
          const handler = all.pop();
          if (handler)
            router.add({ kind: 'socket', methods: [], path: textOf(path), chain: all, handler });
          return undefined;
        },
      },
      Polka: family(Styles.express, 'PolkaHandler', /polka/),
      RestifyServer: family(Styles.express, 'RestifyHandler', /./),
      KoaRouter: {
        ...koa,
        new: (router, call) => (koa['new']?.(router, call), void (router.leaks = router.isRoot)),
        prefix: setPrefix,
        ...each('routes middleware', () => () => undefined),
        allowedMethods: () => m.list([]),
      },
      Hono: {
        ...hono,
        basePath: (router, call) =>
          router.parts.length === 0 ? setPrefix(router, call) : below(router, call, ''),
        on(router, call) {
          for (const method of methodsOf(call.values[0]))
            hono[method.toLowerCase()]?.(router, { ...call, values: call.values.slice(1) });
          return undefined;
        },
        openapi(router, call) {
          const [declared, handler] = call.values;
          const field = (name: string): Value => m.member(declared ?? m.make('unknown'), name);
          const values = [field('path'), field('middleware'), ...(handler ? [handler] : [])];
          return hono[stringOf(field('method')) ?? 'all']?.(router, { ...call, values });
        },
      },
    },
    packages: /^(?:koa-(?:mount|compose)|hono|@hono\/zod-openapi|compose-middleware)$/,
    calls: {
      // `koa-mount` and `koa-compose` are called as they are imported.
      '': ({ callee, values }) => {
        const inner = app.routerOf(values.at(-1));
        if (callee.library?.package === 'koa-compose') return values[0];
        if (callee.library?.package !== 'koa-mount' || !inner) return undefined;
        const holder = m.make('object');
        app.router('KoaRouter', holder).mount(values.length > 1 ? textOf(values[0]) : '', inner);
        return holder;
      },
      ...each(
        'createMiddleware createRoute',
        () =>
          ({ values }) =>
            values[0],
      ),
      ...each(
        'createHandlers every compose',
        () =>
          ({ values }) =>
            m.list(values),
      ),
      except: ({ values: [paths, ...rest] }) =>
        native((call) => {
          const url = stringOf(m.member(call.values[0] ?? m.make('unknown'), 'path')) ?? '';
          const skips = flatten(paths).some(
            (one) =>
              isThing(one) || isOpaque(one) || url.startsWith(textOf(one).replace(/\*$/, '')),
          );
          return m.apply(
            (skips ? call.values[1] : rest[0]) ?? m.make('unknown'),
            skips ? [] : call.values,
          );
        }, 'except'),
    },
  };
}
