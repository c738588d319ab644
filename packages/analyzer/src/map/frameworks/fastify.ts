import { posix } from 'node:path';
import {
  NULL,
  given,
  isThing,
  native,
  option,
  stringOf,
  textOf,
  type Call,
  type Value,
} from '../../evaluate/values.js';
import {
  VERBS,
  each,
  links,
  methodsOf,
  pathsOf,
  type Application,
  type Framework,
  type Method,
} from '../framework.js';
import { Styles, type Link, type Router } from '../router.js';

const HOOKS = ['onRequest', 'preParsing', 'preValidation', 'preHandler'];

/** Fastify, hapi and Elysia, whose routes take their hooks as options. */
export function fastify(app: Application): Framework {
  const { m } = app;
  /** The plug-ins that act on the instance that registers them. */
  const shared = new Set<Value>();

  const add = (
    router: Router,
    call: Call,
    methods: string[],
    path: Value | undefined,
    hooks: readonly string[],
    handlerType: string,
  ): undefined => {
    const written = call.values.slice(1).findLast((value) => value.is !== 'object');
    const [handler] = links(app, [written ?? option(call, 'handler')], Styles.hook, call.site);
    const chain = links(
      app,
      hooks.map((name) => option(call, name)),
      Styles.hook,
      call.site,
    );
    const kind = option(call, 'websocket') ? 'socket' : 'http';
    for (const one of handler ? pathsOf(app, path) : []) {
      if (handler)
        router.add({
          kind,
          methods: kind === 'http' ? methods : [],
          path: one,
          chain,
          handler,
          handlerType: kind === 'http' ? handlerType : undefined,
        });
    }
    return undefined;
  };

  function child(router: Router, self: Value | undefined, prefix: string): Value {
    const holder = m.libraries.at([m.r.api.type(router.type)], '', 0);
    // What `decorate` has put on an instance is there for those below it.
    holder.lookUp = (name): Value | undefined => (isThing(self) ? ownField(self, name) : undefined);
    router.mount(prefix, app.router(router.type, holder));
    return holder;
  }

  function ownField(holder: Value, name: string): Value | undefined {
    const value = isThing(holder) ? (holder.fields?.get(name) ?? holder.lookUp?.(name)) : undefined;
    return isThing(value) && value.library?.base ? undefined : value;
  }

  function register(
    router: Router,
    self: Value | undefined,
    plugin: Value,
    options: Value,
    site: number,
  ): void {
    const fn = plugin.is === 'object' ? m.member(plugin, 'default') : plugin;
    if (isThing(fn) && fn.library?.package.endsWith('autoload'))
      return autoload(router, self, options, site);
    if (isThing(fn) && fn.library) {
      // A library's plug-in may add a hook of its own.
      if (/bearer-auth$/.test(fn.library.package))
        router.hooks.push({ value: fn, style: Styles.hook, site, declares: 'user' });
      return;
    }
    const prefix = options.is === 'object' ? textOf(m.member(options, 'prefix')) : '';
    m.apply(
      fn,
      [shared.has(fn) && self ? self : child(router, self, prefix), options, native(() => NULL)],
      { site },
    );
  }

  function autoload(router: Router, self: Value | undefined, options: Value, site: number): void {
    const folder = `${posix.normalize(textOf(m.member(options, 'dir'))).replace(/^\/|\/$/g, '')}/`;
    const base = textOf(m.member(m.member(options, 'options'), 'prefix')).replace('\0', '');
    const modules = m.program.modules.filter(({ path }) => path.startsWith(folder));
    const hooksFor = (path: string): typeof modules =>
      modules.filter(
        (at) => /\bauto_?hooks\./.test(at.path) && path.startsWith(`${posix.dirname(at.path)}/`),
      );
    for (const { path, base: node } of modules.filter((at) => !/\bauto_?hooks\./.test(at.path))) {
      const exports = m.exportsOf(node);
      const own =
        stringOf(m.member(exports, 'autoPrefix')) ??
        posix
          .dirname(path.slice(folder.length))
          .replace(/^\.$/, '')
          .replace(/(^|\/)_/g, '$1:');
      const plugin = exports.is === 'object' ? m.member(exports, 'default') : exports;
      if (plugin.is !== 'function') continue;
      const scope = shared.has(plugin) && self ? self : child(router, self, `${base}/${own}`);
      for (const hooks of hooksFor(path)) {
        const loaded = m.exportsOf(hooks.base);
        m.apply(
          loaded.is === 'object' ? m.member(loaded, 'default') : loaded,
          [scope, m.make('object'), native(() => NULL)],
          { site },
        );
      }
      m.apply(plugin, [scope, m.make('object'), native(() => NULL)], { site });
    }
  }

  const root: Method = (router, call) =>
    void Object.assign(router, { isRoot: true, prefix: textOf(option(call, 'prefix') ?? NULL) });
  const defaultAuth = new Map<Router, Link>();
  const elysiaHook = (router: Router, hook: Value | undefined, site: number): undefined =>
    void router.parts.push({
      is: 'use',
      scope: { pattern: '', isPrefix: true },
      links: links(app, [hook], Styles.hook, site),
    });
  return {
    routers: {
      Fastify: {
        new: root,
        ...each(
          [...VERBS, 'all'],
          (verb): Method =>
            (router, call) =>
              add(router, call, [verb.toUpperCase()], call.values[0], HOOKS, 'FastifyHandler'),
        ),
        route: (router, call) =>
          add(
            router,
            call,
            methodsOf(option(call, 'method')),
            option(call, 'url') ?? option(call, 'path'),
            HOOKS,
            'FastifyHandler',
          ),
        addHook(router, { values: [name, hook], site }) {
          if (HOOKS.includes(stringOf(name) ?? ''))
            router.hooks.push(...links(app, [hook], Styles.hook, site));
          return undefined;
        },
        register: (router, call) =>
          void register(
            router,
            call.self,
            call.values[0] ?? NULL,
            given(call, 1) ?? m.make('object'),
            call.site,
          ),
        decorate: (_, { self = NULL, values: [name, value = NULL] }) =>
          void m.store(self, textOf(name), value, true),
        ...each(
          'after ready',
          (): Method =>
            (_, { values: [then] }) =>
              void (then && m.apply(then, [NULL])),
        ),
        /** `@fastify/auth` lets a request pass that passes one of its checks. */
        auth: (_, { values: [checks = NULL] }) =>
          (isThing(checks) && checks.items?.[0]) || undefined,
      },
      HapiServer: {
        new: root,
        route(router, call) {
          for (const { value } of links(app, call.values, Styles.hook, call.site)) {
            const field = (name: string): Value | undefined =>
              [value, m.member(value, 'options'), m.member(value, 'config')]
                .map((holder) => (isThing(holder) ? holder.fields?.get(name) : undefined))
                .find(Boolean);
            const [handler] = links(app, [field('handler')], Styles.hook, call.site);
            const auth = field('auth');
            const mode =
              auth?.is === 'object' ? textOf(m.member(auth, 'mode')) : textOf(auth ?? NULL);
            const own: Link | undefined = auth && {
              value: auth,
              style: Styles.hook,
              site: call.site,
              name: 'auth',
              declares:
                isThing(auth) && (auth.fields?.has('scope') || auth.fields?.has('access'))
                  ? 'role'
                  : 'user',
            };
            const guard = /^(?:false|try|optional)$/.test(mode)
              ? undefined
              : (own ?? defaultAuth.get(router));
            const chain = [
              ...(guard ? [guard] : []),
              ...links(app, [field('pre')], Styles.hook, call.site).filter(
                (link) => link.value.is === 'function',
              ),
            ];
            if (handler)
              router.add({
                kind: 'http',
                methods: methodsOf(field('method')),
                path: textOf(field('path')),
                chain,
                handler,
                handlerType: 'HapiHandler',
              });
          }
          return undefined;
        },
      },
      Elysia: {
        new: root,
        ...each(
          [...VERBS, 'all'],
          (verb): Method =>
            (router, call) =>
              add(
                router,
                call,
                [verb.toUpperCase()],
                call.values[0],
                ['beforeHandle'],
                'ElysiaHandler',
              ),
        ),
        ...each(
          'onBeforeHandle onRequest derive resolve',
          (): Method =>
            (router, { values, site }) =>
              elysiaHook(router, values.at(-1), site),
        ),
        ...each('group guard', (name): Method => (router, call) => {
          const build = call.values.findLast(({ is }) => is === 'function');
          const scope = build
            ? child(router, call.self, name === 'group' ? textOf(call.values[0]) : '')
            : call.self;
          elysiaHook(app.routerOf(scope) ?? router, option(call, 'beforeHandle'), call.site);
          return void (build && scope && m.apply(build, [scope]));
        }),
        use(router, { values: [plugin = NULL], self = NULL }) {
          const inner = app.routerOf(plugin);
          if (!inner) return void (plugin.is === 'function' && m.apply(plugin, [self]));
          // A plug-in with no routes is there for its hooks.
          if (inner.parts.every(({ is }) => is === 'use')) router.parts.push(...inner.parts);
          return void router.mount('', inner);
        },
      },
    },
    packages: /^(?:fastify-plugin|@hapi\/hapi|hapi)$/,
    calls: {
      ...each(
        ['', 'fastifyPlugin'],
        () =>
          ({ callee, values: [plugin] }) =>
            callee.library?.package === 'fastify-plugin' && plugin && shared.add(plugin)
              ? plugin
              : undefined,
      ),
      /** `server.auth.default(…)`, whose `default` reads as the holder itself. */
      auth({ callee, site }) {
        const router = app.routerOf(callee.library?.base);
        if (router)
          defaultAuth.set(router, {
            value: callee,
            style: Styles.hook,
            site,
            name: 'auth',
            declares: 'user',
          });
        return undefined;
      },
    },
  };
}
