import { NULL, flatten, given, isThing, option, textOf } from '../../evaluate/values.js';
import type { Call, Value } from '../../evaluate/values.js';
import { VERBS, decorator, each, isClass, methodsOf } from '../framework.js';
import type { Application, Framework, Method } from '../framework.js';
import { links } from '../links.js';
import { Styles, type Router } from '../router.js';
import { verbRoutes } from './views.js';

export function aiohttp(app: Application): Framework {
  const { m } = app;

  function add(
    router: Router,
    path: Value | undefined,
    value: Value,
    methods: string[],
    site: number,
  ): undefined {
    const own = {
      kind: 'http',
      methods,
      chain: [],
      handler: { value, style: Styles.declared, site },
      handlerType: 'AiohttpHandler',
    } as const;
    for (const route of isClass(value) ? verbRoutes(app, value, site) : [own])
      router.add({ ...route, path: textOf(path) });
    return undefined;
  }

  /** `get(path, handler)` or `route(method, path, handler)`; without a handler, a decorator. */
  const adder =
    (verb: string): Method =>
    (router, call) => {
      const shift = verb === 'route' ? 1 : 0;
      const methods = shift ? methodsOf(given(call, 0, 'method')) : [verb.toUpperCase()];
      const [path, handler] = [given(call, shift, 'path'), given(call, shift + 1, 'handler')];
      return handler
        ? add(router, path, handler, methods, call.site)
        : decorator((fn, site) => add(router, path, fn, methods, site));
    };
  const NAMES = [...VERBS, 'route', 'view'];
  const mountAll: Method = (router, { values }) => {
    for (const inner of flatten(values[0]).flatMap((table) => app.routerOf(table) ?? []))
      router.mount('', inner);
    return undefined;
  };
  return {
    routers: {
      AiohttpRouter: {
        new(router, call: Call) {
          Object.assign(router, {
            keepsSlash: true,
            isRoot: call.callee.label !== 'RouteTableDef',
          });
          const middlewares = option(call, 'middlewares') ?? NULL;
          const append = (value: Value, site: number): number =>
            router.hooks.push(...links(app, [value], Styles.pair, site));
          append(middlewares, call.site);
          // Its router is the application itself, as far as routes go.
          if (isThing(call.self))
            call.self
              .set('router', call.self)
              .set('middlewares', m.make('object').set('append', decorator(append)));
          return undefined;
        },
        ...each(NAMES, adder),
        ...Object.fromEntries(NAMES.map((verb) => [`add_${verb}`, adder(verb)])),
        add_routes: mountAll,
        add_subapp(router, call) {
          const inner = app.routerOf(given(call, 1, 'subapp'));
          return inner && void router.mount(textOf(given(call, 0, 'prefix')), inner);
        },
      },
    },
    packages: /^aiohttp$/,
    calls: {
      ...each(NAMES, (verb) => (call: Call) => {
        if (call.callee.library?.base?.label !== 'web') return undefined;
        const holder = m.make('object');
        adder(verb)(Object.assign(app.router('AiohttpRouter', holder), { keepsSlash: true }), call);
        return holder;
      }),
      middleware: ({ values }) => values[0],
    },
  };
}
