import { truthOf } from '../../evaluate/operators.js';
import { NULL, isThing, option, textOf, type Value } from '../../evaluate/values.js';
import { MultiMap } from '../../program/multi-map.js';
import { VERBS, each, type Application, type Framework, type Method } from '../framework.js';
import { links } from '../links.js';
import type { Scope } from '../paths.js';
import { Styles, type Link, type Router } from '../router.js';

const EVERYWHERE: Scope = { pattern: '', isPrefix: true };

export function elysia(app: Application): Framework {
  const { m } = app;
  /** The hooks of a plug-in that also hold for the instance that uses it. */
  const lifted = new MultiMap<Router, Link>();
  const macros = new Map<string, Value>();

  /** `beforeHandle`, and the hooks of each macro that the options switch on. */
  const hooksOf = (options: Value | undefined, site: number): Link[] =>
    [...((options?.is === 'object' && options.fields) || [])].flatMap(([name, value]) => {
      const macro = macros.get(name);
      if (!macro) return name === 'beforeHandle' ? links(app, [value], Styles.hook, site) : [];
      if (truthOf(m, value) === false) return [];
      const made = macro.is === 'function' ? m.apply(macro, [value]) : macro;
      const hooks = ['resolve', 'beforeHandle'].map((hook) => m.member(made, hook));
      return links(app, hooks, Styles.hook, site);
    });

  const route =
    (verb: string): Method =>
    (router, { values: [path, value, options], site }) => {
      const handler = { value: value ?? NULL, style: Styles.hook, site };
      router.add({
        methods: [verb.toUpperCase()],
        path: textOf(path),
        chain: hooksOf(options, site),
        handler,
        handlerType: 'ElysiaHandler',
      });
    };
  const hook: Method = (router, call) => {
    const all = links(app, call.values.slice(-1), Styles.hook, call.site);
    if (/^(?:scoped|global)$/.test(textOf(option(call, 'as'))))
      for (const link of all) lifted.add(router, link);
    router.use(EVERYWHERE, all);
  };
  const group: Method = (router, { values, site, callee }) => {
    const build = values.findLast(({ is }) => is === 'function');
    const [inner, holder] = build ? app.nested('Elysia') : [router];
    if (build) router.mount(callee.label === 'group' ? textOf(values[0]) : '', inner);
    const options = values.find(({ is }) => is === 'object');
    inner.use(EVERYWHERE, hooksOf(options, site));
    if (build && holder) m.apply(build, [holder]);
  };
  return {
    routers: {
      Elysia: {
        new(router, call) {
          router.isRoot = true;
          router.prefix = textOf(option(call, 'prefix') ?? NULL);
        },
        ...each([...VERBS, 'all'], route),
        ...each('onBeforeHandle onRequest derive resolve', () => hook),
        ...each('group guard', () => group),
        ...each('state decorate model onError onAfterHandle', () => () => undefined),
        macro(_, { values: [first, second] }) {
          for (const [name, value] of second
            ? [[textOf(first), second] as const]
            : (isThing(first) && first.fields) || [])
            macros.set(name, value);
        },
        as(router) {
          for (const part of router.parts)
            if (part.is === 'use') for (const link of part.links) lifted.add(router, link);
        },
        use(router, { values: [plugin = NULL], self = NULL }) {
          const inner = app.routerOf(plugin);
          if (!inner) return void (plugin.is === 'function' && m.apply(plugin, [self]));
          router.mount('', inner);
          router.use(EVERYWHERE, lifted.get(inner));
        },
      },
    },
  };
}
