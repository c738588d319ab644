import { NULL, given, isThing, option, textOf } from '../../evaluate/values.js';
import type { Call, Value } from '../../evaluate/values.js';
import { VERBS, decorator, each, isClass, methodsOf, mountAll } from '../framework.js';
import type { Application, Framework, Method } from '../framework.js';
import { links } from '../links.js';
import { Styles } from '../router.js';
import { verbRoutes } from './views.js';

const handlerType = 'AiohttpHandler';

export function aiohttp(app: Application): Framework {
  const { m } = app;

  /** `get(path, handler)` or `route(method, path, handler)`; without a handler, a decorator. */
  const adder =
    (verb: string): Method =>
    (router, call) => {
      const shift = verb === 'route' ? 1 : 0;
      const methods = shift ? methodsOf(given(call, 0, 'method')) : [verb.toUpperCase()];
      const [path, handler] = [given(call, shift, 'path'), given(call, shift + 1, 'handler')];
      const add = (value: Value, site: number): undefined => {
        const own = { methods, handler: { value, style: Styles.declared, site }, handlerType };
        for (const route of isClass(value) ? verbRoutes(app, value, site) : [own])
          router.add({ ...route, path: textOf(path) });
      };
      return handler ? add(handler, call.site) : decorator(add);
    };
  const NAMES = [...VERBS, 'route', 'view'];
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
        },
        ...each(NAMES, adder),
        ...Object.fromEntries(NAMES.map((verb) => [`add_${verb}`, adder(verb)])),
        add_routes: (router, { values }) => mountAll(app, router, values[0]),
        add_subapp(router, call) {
          const inner = app.routerOf(given(call, 1, 'subapp'));
          if (inner) router.mount(textOf(given(call, 0, 'prefix')), inner);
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
