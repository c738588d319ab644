import {
  NULL,
  flatten,
  given,
  isThing,
  option,
  textOf,
  type Call,
  type Value,
} from '../../evaluate/values.js';
import {
  VERBS,
  decorator,
  each,
  isClass,
  links,
  methodsOf,
  type Application,
  type Framework,
  type Method,
} from '../framework.js';
import { plainPath } from '../paths.js';
import { Styles, type Router } from '../router.js';
import { beforeView, verbRoutes } from './views.js';

/** aiohttp, and Tornado and Falcon, which also take a table of paths and classes. */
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
  const tornado = (router: Router, table: Value | undefined, site: number): undefined => {
    for (const row of isThing(table) ? (table.items ?? []) : []) {
      const [path, type] =
        (isThing(row) ? (row.items ?? row.library?.call?.values) : undefined) ?? [];
      if (!isClass(type)) continue;
      for (const route of verbRoutes(app, type, site))
        router.add({
          ...route,
          path: plainPath(textOf(path)),
          chain: beforeView(app, type, ['prepare'], site),
        });
    }
    return undefined;
  };
  const root = { isRoot: true, keepsSlash: true };
  return {
    routers: {
      AiohttpRouter: {
        new(router, call: Call) {
          Object.assign(router, { ...root, isRoot: call.callee.label !== 'RouteTableDef' });
          const middlewares = m.list([{ spread: option(call, 'middlewares') ?? NULL }]);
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
      TornadoApplication: {
        new: (router, call) =>
          tornado(Object.assign(router, root), given(call, 0, 'handlers'), call.site),
        add_handlers: (router, call) => tornado(router, given(call, 1, 'host_handlers'), call.site),
      },
      FalconApp: {
        new(router, call) {
          for (const self of flatten(option(call, 'middleware')).filter(isThing)) {
            const methods = ['process_request', 'process_resource'].map((name) =>
              m.member(self, name),
            );
            router.hooks.push(
              ...links(app, self.library ? [self] : methods, Styles.hook, call.site),
            );
          }
          return void Object.assign(router, root);
        },
        add_route(router, { values: [path, resource = NULL], site }) {
          const type = m.member(resource, 'constructor');
          for (const route of isClass(type) ? verbRoutes(app, type, site, 'on_') : [])
            router.add({ ...route, path: textOf(path) });
          return undefined;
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
