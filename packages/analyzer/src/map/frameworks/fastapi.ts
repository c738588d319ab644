import { Op } from '@bug-hunter/code-index/internal';
import { valueNamed } from '../../evaluate/modules.js';
import {
  NULL,
  flatten,
  given,
  isThing,
  lineOf,
  option,
  stringOf,
  textOf,
} from '../../evaluate/values.js';
import type { Call, Thing, Value } from '../../evaluate/values.js';
import {
  VERBS,
  coreOf,
  decorator,
  each,
  isClass,
  methodsOf,
  mountAll,
  ownMember,
  ownMembers,
} from '../framework.js';
import type { Application, Framework, Method } from '../framework.js';
import { declaredCheck, links } from '../links.js';
import { Styles, type Link, type Router } from '../router.js';
import { verbRoutes } from './views.js';

/** What `Depends(…)` or `Security(…)` asks for. */
export function dependencyOf(value: Value): Value | undefined {
  const { name, call } = (isThing(value) && value.library) || {};
  return call && (name === 'Depends' || name === 'Security')
    ? (given(call, 0, 'dependency') ?? NULL)
    : undefined;
}

/** FastAPI, Starlette and Django Ninja. */
export function fastapi(app: Application): Framework {
  const { m } = app;
  const dependencies = (call: Call): Link[] => [
    ...flatten(option(call, 'dependencies')).map((value) => ({
      value: dependencyOf(value) ?? value,
      scopes: isThing(value)
        ? value.library?.call && option(value.library.call, 'scopes')
        : undefined,
      style: Styles.declared,
      site: call.site,
    })),
    // Of Ninja's authenticators one must accept. A route's own take the place of those above it.
    ...(option(call, 'auth') ? [authenticated(option(call, 'auth') ?? NULL, call)] : []),
  ];

  function authenticated(auth: Value, { site, callee }: Call): Link {
    const isOwn = VERBS.includes(callee.label);
    // A function of the application's may accept anyone.
    const isKnown = flatten(auth).every(
      (one) => isThing(one) && lineOf(one).some(({ library }) => library),
    );
    const check = declaredCheck(isKnown ? 'user' : 'unknown', 'auth', site);
    return { ...check, skips: ({ isExempt = false }) => isExempt && !isOwn };
  }

  /** By handler. A method's class is not whole until its module has run. */
  const chains: [handler: Value, chain: Link[]][] = [];

  /** In a class-based view, the fields of a method's class are dependencies of its route. */
  function ofClass(handler: Value): Link[] {
    const { program, r, identities } = m;
    const fn = coreOf(handler)?.node;
    const define = (fn === undefined ? [] : r.uses.of(fn)).find(
      (at) => program.op(at) === Op.Define,
    );
    const holder =
      define === undefined ? undefined : identities.find(program.operand(define, 0), undefined);
    const type = holder?.is === 'object' ? holder.fields?.get('constructor') : undefined;
    return [...(isClass(type) ? ownMembers(app, type).values() : [])].flatMap((field): Link[] => {
      const value = dependencyOf(field);
      return value && isThing(field) ? [{ value, style: Styles.declared, site: field.node }] : [];
    });
  }

  function add(router: Router, call: Call, value: Value, site: number, verbs?: string[]): void {
    const methods = verbs ?? methodsOf(option(call, 'methods'));
    const path = textOf(given(call, 0, 'path'));
    const chain = dependencies(call);
    chains.push([value, chain]);
    const kind = methods.length === 0 ? 'socket' : 'http';
    const own = { kind, methods, chain, handler: { value, style: Styles.declared, site } } as const;
    // Starlette hands its endpoints the request, whatever they declare.
    const handlerType = call.callee.library?.package === 'starlette' ? undefined : 'FastapiHandler';
    const isExempt = call.keywords?.fields?.has('auth');
    for (const route of isClass(value) ? verbRoutes(app, value, site) : [own])
      router.add({ ...route, path, handlerType, isExempt });
  }

  function middleware(type: Value | undefined, call: Call): Link[] {
    const dispatch =
      option(call, 'dispatch') ?? (isClass(type) ? ownMember(app, type, 'dispatch') : undefined);
    const name = isThing(type) ? type.label : undefined;
    const made = isClass(type)
      ? m.apply(type, [app.next], { keywords: call.keywords, site: call.site })
      : undefined;
    const self = isThing(made) ? made : undefined;
    if (dispatch) return [{ value: dispatch, self, style: Styles.pair, site: call.site, name }];
    const value = (isClass(type) ? ownMember(app, type, '__call__') : type) ?? NULL;
    return [{ value, self, style: Styles.context, site: call.site, name }];
  }

  /** A list of Starlette's `Middleware(…)`. */
  const stack = (call: Call): Link[] =>
    flatten(option(call, 'middleware')).flatMap((value) => {
      const made = isThing(value) ? value.library?.call : undefined;
      return made ? middleware(made.values[0], made) : [];
    });

  const mounted = new Set<Router>();
  const mount = (router: Router, call: Call): undefined => {
    const target = given(call, 1, 'app') ?? option(call, 'router');
    // Ninja also takes the dotted name of a router.
    const name = stringOf(target);
    const inner = app.routerOf(name ? valueNamed(m, name, call.site) : target);
    if (!inner) return;
    const path = given(call, 0, 'path') ?? option(call, 'prefix');
    router.mount(textOf(path), inner, dependencies(call));
    // An application that is mounted has its parent's middleware, and none of its dependencies.
    if (call.callee.label === 'mount') mounted.add(inner);
  };
  /** Starlette's routes are values, which a list gathers. */
  const standing =
    (fill: (router: Router, call: Call) => void) =>
    (call: Call): Thing => {
      const holder = m.make('object');
      fill(Object.assign(app.router('FastapiRouter', holder), { keepsSlash: true }), call);
      return holder;
    };
  const addGiven = (router: Router, call: Call, methods?: string[]): undefined => {
    const endpoint = given(call, 1, 'endpoint') ?? option(call, 'route') ?? NULL;
    add(router, call, endpoint, call.site, methods);
  };
  const addSocket: Method = (router, call) => addGiven(router, call, []);
  const route =
    (methods?: string[]): Method =>
    (router, call) =>
      decorator((fn, site) => add(router, call, fn, site, methods));
  return {
    routers: {
      FastapiRouter: {
        new(router, call) {
          const isRoot = !/Router$/.test(call.callee.label);
          Object.assign(router, {
            isRoot: isRoot && call.callee.label !== 'NinjaAPI',
            keepsSlash: true,
            prefix: textOf(option(call, 'prefix') ?? NULL),
          });
          router.hooks.push(...stack(call));
          if (call.callee.label === 'NinjaAPI' && isThing(call.self))
            call.self.set('urls', m.list([call.self]));
          if (isRoot && isThing(call.self)) call.self.set('router', call.self);
          const skips: Link['skips'] = ({ routers }) =>
            routers.slice(routers.indexOf(router) + 1).some((one) => mounted.has(one));
          router.hooks.push(...dependencies(call).map((link) => ({ skips, ...link })));
          mountAll(app, router, option(call, 'routes') ?? m.list(call.values));
        },
        ...each(VERBS, (verb) => route([verb.toUpperCase()])),
        ...each('api_route route', () => route()),
        ...each('websocket websocket_route', () => route([])),
        ...each('add_api_route add_route', (): Method => addGiven),
        ...each('add_api_websocket_route add_websocket_route', () => addSocket),
        include_router(router, call) {
          const inner = app.routerOf(given(call, 0, 'router'));
          if (inner)
            router.mount(textOf(option(call, 'prefix') ?? NULL), inner, dependencies(call));
        },
        ...each('mount add_router', (): Method => mount),
        // The middleware that is added last runs first.
        middleware: (router) =>
          decorator((fn, site) => router.hooks.unshift(...links(app, [fn], Styles.pair, site))),
        add_middleware: (router, call) =>
          void router.hooks.unshift(...middleware(call.values[0], call)),
      },
    },
    finish() {
      for (const [handler, chain] of chains) chain.push(...ofClass(handler));
    },
    packages: /^(?:starlette|fastapi)$/,
    seeds: /^(?:Route|Mount|WebSocketRoute)$/,
    calls: {
      ...each('Route APIRoute', () => standing(addGiven)),
      WebSocketRoute: standing(addSocket),
      Mount: standing((router, call) => {
        const inner = Object.assign(app.router('FastapiRouter'), { keepsSlash: true });
        mountAll(app, inner, option(call, 'routes') ?? given(call, 1, 'app'));
        inner.hooks.push(...stack(call));
        router.mount(textOf(given(call, 0, 'path')), inner);
      }),
    },
  };
}
