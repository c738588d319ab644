import { posix } from 'node:path';
import { NULL, either, isThing, native, option, stringOf, textOf } from '../../evaluate/values.js';
import type { Call, Value } from '../../evaluate/values.js';
import { HOLE } from '../../resolve/constants.js';
import { VERBS, each, methodsOf, pathsOf } from '../framework.js';
import type { Application, Framework, Method } from '../framework.js';
import { declaredCheck, links } from '../links.js';
import { Styles, type Router } from '../router.js';

const HOOKS = ['onRequest', 'preParsing', 'preValidation', 'preHandler'];
const AUTO_HOOKS = /\bauto_?hooks\./;

export function fastify(app: Application): Framework {
  const { m } = app;
  /** The plug-ins that act on the instance that registers them. */
  const shared = new Set<Value>();
  /** The others are loaded when the code around them has run. */
  const later: (() => void)[] = [];

  function add(router: Router, call: Call, methods: string[], path: Value | undefined): undefined {
    const { values, site } = call;
    const written = values.slice(1).findLast((value) => value.is !== 'object');
    const [handler] = links(app, [written ?? option(call, 'handler')], Styles.hook, site);
    const chain = HOOKS.flatMap((name) => links(app, [option(call, name)], Styles.hook, site));
    const options = values.find(({ is }) => is === 'object');
    const kind = option(call, 'websocket')
      ? ({ kind: 'socket' } as const)
      : { methods, handlerType: 'FastifyHandler' };
    if (handler)
      for (const one of pathsOf(app, path))
        router.add({ ...kind, path: one, chain, handler, options });
  }

  function child(router: Router, self: Value, prefix: string): Value {
    const [inner, holder] = app.nested(router.type);
    // What `decorate` has put on an instance is there for those below it.
    holder.lookUp = (name): Value | undefined => {
      const value = isThing(self) ? (self.fields?.get(name) ?? self.lookUp?.(name)) : undefined;
      return isThing(value) && value.library?.base === self ? undefined : value;
    };
    router.mount(prefix, inner);
    return holder;
  }

  const pluginOf = (value: Value): Value =>
    value.is === 'object' ? m.member(value, 'default') : value;
  const run = (plugin: Value, scope: Value, options: Value, site: number): void =>
    void m.apply(plugin, [scope, options, native(() => NULL)], { site });

  function register(
    router: Router,
    { self = NULL, values: [given = NULL, options = m.make('object')], site }: Call,
  ): undefined {
    const plugin = pluginOf(given);
    const from = isThing(plugin) ? plugin.library?.package : undefined;
    const field = (name: string): Value =>
      options.is === 'object' ? m.member(options, name) : NULL;
    if (from?.endsWith('autoload')) later.push(() => autoload(router, self, options, site));
    else if (from?.endsWith('bearer-auth') && textOf(field('addHook')) !== 'false')
      router.hooks.push(declaredCheck('user', from, site));
    else if (shared.has(plugin)) run(plugin, self, options, site);
    else if (from === undefined) {
      const scope = child(router, self, textOf(field('prefix')));
      later.push(() => run(plugin, scope, options, site));
    }
  }

  function autoload(router: Router, self: Value, options: Value, site: number): void {
    const folder = `${posix.normalize(textOf(m.member(options, 'dir'))).replace(/^\/|\/$/g, '')}/`;
    const base = textOf(m.member(m.member(options, 'options'), 'prefix')).replace(HOLE, '');
    const modules = m.program.modules.filter(({ path }) => path.startsWith(folder));
    const cascades = textOf(m.member(options, 'cascadeHooks')) === 'true';
    const hooks =
      textOf(m.member(options, 'autoHooks')) === 'true'
        ? modules.filter(({ path }) => AUTO_HOOKS.test(path))
        : [];
    const hasPrefixes = textOf(m.member(options, 'dirNameRoutePrefix')) !== 'false';
    for (const { path, base: node } of modules.filter((at) => !AUTO_HOOKS.test(at.path))) {
      const exports = m.exportsOf(node);
      const plugin = pluginOf(exports);
      if (plugin.is !== 'function') continue;
      const inner = posix
        .dirname(path.slice(folder.length))
        .replace(/^\.$/, '')
        .replace(/(^|\/)_/g, '$1:');
      const prefix = `${base}/${stringOf(m.member(exports, 'autoPrefix')) ?? (hasPrefixes ? inner : '')}`;
      const scope = shared.has(plugin) ? self : child(router, self, prefix);
      for (const hook of hooks) {
        const at = posix.dirname(hook.path);
        if (cascades ? path.startsWith(`${at}/`) : posix.dirname(path) === at)
          run(pluginOf(m.exportsOf(hook.base)), scope, m.make('object'), site);
      }
      run(plugin, scope, m.make('object'), site);
    }
  }

  /** `@fastify/auth` takes any of its checks, or all. In a list among them it is the other way round. */
  function related(checks: Value | undefined, isAll: boolean, isInner: boolean): Value {
    const all = ((isThing(checks) && checks.items) || []).map((one) =>
      one.is === 'list' && !isInner ? related(one, !isAll, true) : one,
    );
    return isAll ? m.list(all) : either(all);
  }

  const runNow: Method = (_, { values: [then] }) => void (then && m.apply(then, [NULL]));
  const share = ({ values: [plugin = NULL] }: Call): Value => (shared.add(plugin), plugin);

  return {
    routers: {
      Fastify: {
        new: (router) => void (router.isRoot = true),
        ...each(
          [...VERBS, 'all'],
          (verb): Method =>
            (router, call) =>
              add(router, call, [verb.toUpperCase()], call.values[0]),
        ),
        route(router, call) {
          const path = option(call, 'url') ?? option(call, 'path');
          add(router, call, methodsOf(option(call, 'method')), path);
        },
        addHook(router, { values: [name, hook], site }) {
          if (HOOKS.includes(textOf(name)))
            router.hooks.push(...links(app, [hook], Styles.hook, site));
        },
        register,
        decorate: (_, { self = NULL, values: [name, value = NULL] }) =>
          void m.store(self, textOf(name), value, true),
        ...each('after ready', () => runNow),
        withTypeProvider: () => undefined,
        auth: (_, call) =>
          related(call.values[0], textOf(option(call, 'relation')) === 'and', false),
      },
    },
    packages: /^fastify-plugin$/,
    calls: { '': share, fastifyPlugin: share },
    settle() {
      for (let step = later.shift(); step; step = later.shift()) step();
    },
  };
}
