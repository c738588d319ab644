import { NONE, Op } from '@bug-hunter/code-index/internal';
import {
  NULL,
  flatten,
  given,
  isThing,
  lineOf,
  native,
  option,
  stringOf,
  textOf,
  type Call,
  type Thing,
  type Value,
} from '../../evaluate/values.js';
import {
  each,
  isClass,
  mountAll,
  ownMember,
  type Application,
  type Framework,
} from '../framework.js';
import { declaredCheck } from '../links.js';
import { plainPath } from '../paths.js';
import { Styles, type Router } from '../router.js';
import { DjangoSettings } from './django-settings.js';
import { adminAccess } from './django-admin.js';
import { DjangoViews } from './django-views.js';
import { beforeView, viewBehind, viewMethod, type View } from './views.js';

/** Django's lists of patterns, and the routers of its REST framework. */
export function django(app: Application): Framework {
  const { m } = app;
  const settings = new DjangoSettings(app);
  const views = new DjangoViews(app, settings);
  const classViews = new Map<Thing, View>();
  const consumers = new Map<Thing, Thing>();
  /** Views and included modules are read last, when every module and the settings are there. */
  const later: (() => void)[] = [];

  const patterns = (holder?: Thing): Router =>
    Object.assign(app.router('Django', holder), { isVerbatim: true, keepsSlash: true });

  function include(call: Call): Value {
    const holder = m.make('object');
    const router = patterns(holder);
    const target = given(call, 0, 'arg') ?? NULL;
    // A pair of the patterns and the name of their application.
    const [first = NULL, second] = (isThing(target) && target.items) || [];
    const inner = stringOf(second) === undefined ? target : first;
    later.push(() => {
      const module =
        stringOf(inner) === undefined ? inner : m.modules.named(textOf(inner), call.site);
      const isModule = module?.is === 'object' && !app.routerOf(module);
      mountAll(app, router, isModule ? m.member(module, 'urlpatterns') : module);
    });
    return holder;
  }

  function pattern(call: Call): Value | undefined {
    const { name, base } = call.callee.library ?? {};
    if (!/^(?:urls|)$/.test(base?.label ?? '')) return undefined;
    const holder = m.make('object');
    const router = patterns(holder);
    const written = textOf(given(call, 0, 'route') ?? option(call, 'regex'));
    const path = name === 'path' ? written : plainPath(written);
    const view = given(call, 1, 'view') ?? NULL;
    const inner = app.routerOf(flatten(view)[0]);
    const { site } = call;
    const consumer = viewBehind(consumers, view);
    const admin = adminAccess(app, view, m.program.argument(site, 1));
    if (inner) {
      for (const one of new Set(flatten(view).flatMap((at) => app.routerOf(at) ?? [])))
        router.mount(path, one);
    } else if (consumer) {
      const value =
        ['receive_json', 'receive', 'connect']
          .map((one) => ownMember(app, consumer, one))
          .find(Boolean) ?? consumer;
      const chain = beforeView(app, consumer, ['connect'], site).filter(
        (link) => link.value !== value,
      );
      router.add({
        kind: 'socket',
        path: `/${path}`,
        chain,
        handler: viewMethod(value, site),
        view: { type: consumer, isRequest: true },
      });
    } else if (admin) {
      const chain = [declaredCheck(admin, 'admin', site)];
      const handler = { value: view, style: Styles.declared, site };
      router.add({ methods: ['ALL'], path: `${path}*`, chain, handler });
    } else {
      const type = viewBehind(classViews, view);
      const endpoint = stringOf(option(call, 'name'));
      later.push(() =>
        views
          .routes(view, type, call.site)
          .forEach((route) => router.add({ ...route, path, endpoint })),
      );
    }
    return holder;
  }

  /** `urls` of a router whose class, in the repository, may add patterns to those of its parent. */
  function ownUrls(holder: Thing): Value | undefined {
    const makers = ['urls', 'get_urls'].flatMap((name) => {
      const [own] = lineOf(holder).flatMap((at) =>
        at.library ? [] : (at.fields?.get(name) ?? []),
      );
      const maker = own?.is === 'getter' ? own.wraps : own;
      return maker?.is === 'function' && maker.node !== NONE ? maker : [];
    });
    if (makers.length === 0) return undefined;
    const all = (): Value => {
      const made = makers.flatMap((maker) => flatten(m.apply(maker, [], { self: holder })));
      return m.list([...new Set([holder, ...made])]);
    };
    return Object.assign(m.make('getter'), { wraps: native(all) });
  }

  /** The ways in which a router of the REST framework hands its routes on. */
  function share(router: Router, holder: Thing): void {
    const urls = m.list([holder]);
    const registry = m
      .list([holder])
      .define('extend', ({ values }) => (mountAll(app, router, values[0]), NULL));
    holder.set('urls', ownUrls(holder) ?? urls).set('registry', registry);
    if (m.member(holder, 'get_urls').is !== 'function') holder.define('get_urls', () => urls);
  }

  function finish(): void {
    const roots = settings.urlModules();
    const { program } = m;
    const lists = program
      .named(Op.Define, program.intern('urlpatterns'))
      .map((node) => ({ node, module: m.exportsOf(node) }))
      .map((at) => ({ ...at, list: m.member(at.module, 'urlpatterns') }));
    for (const step of later) step();
    for (const { node, module, list } of lists) {
      const own = flatten(list).flatMap((one) => app.routerOf(one) ?? []);
      const isRoot =
        roots.includes(module) || (roots.length === 0 && own.every(({ isMounted }) => !isMounted));
      if (!isRoot && own.some(({ isMounted }) => isMounted)) continue;
      const router = Object.assign(patterns(), { isRoot });
      router.hooks.push(...settings.middleware(node));
      mountAll(app, router, list);
    }
  }

  return {
    routers: {
      RestRouter: {
        new(router, call) {
          Object.assign(router, { isVerbatim: true, keepsSlash: true, name: '' });
          if (isThing(call.self)) share(router, call.self);
          views.slashes.set(router, textOf(option(call, 'trailing_slash')) === 'false' ? '' : '/');
          // A nested router starts below one record of its parent.
          if (call.values.length > 1)
            router.prefix = `${textOf(call.values[1])}/<${stringOf(option(call, 'lookup')) ?? 'nested'}_pk>/`;
        },
        register(router, call) {
          const prefix = plainPath(textOf(given(call, 0, 'prefix')));
          const type = given(call, 1, 'viewset');
          if (isThing(type)) later.push(() => views.addViewSet(router, prefix, type, call.site));
          return NULL;
        },
      },
    },
    packages: /^(?:django|rest_framework|channels)$/,
    // A view may inherit first from another library's class, which is one of Django's in its turn.
    takesAnywhere: ({ callee, self }) =>
      callee.label === 'as_view' && isClass(self) && app.imports('django'),
    member({ library }, name) {
      const node =
        library?.name === 'settings' && library.package === 'django' ? m.frame?.node : undefined;
      const isInUrls =
        node !== undefined && node !== NONE && /urls|rout/.test(m.program.moduleOf(node).path);
      return isInUrls ? settings.forRoutes(name, node) : undefined;
    },
    seeds: /^(?:path|re_path|url)$/,
    calls: {
      ...each('path re_path url', () => pattern),
      include,
      // `super().get_urls()` in a router's class.
      get_urls: ({ self }) => (isThing(self) && app.routerOf(self) ? m.list([self]) : undefined),
      // On a class it is read from the class's decorators.
      'method_decorator()': ({ callee, values: [method = NULL], site }) =>
        isClass(method)
          ? undefined
          : flatten(callee.library?.call?.values[0]).reduceRight(
              (inner, decorator) => m.apply(decorator, [inner], { site }),
              method,
            ),
      i18n_patterns: ({ values }) => m.list(values),
      format_suffix_patterns: ({ values }) => values[0],
      as_asgi({ self }) {
        const view = native(() => NULL);
        return isClass(self) ? (consumers.set(view, self), view) : undefined;
      },
      as_view({ self, callee, values, keywords }) {
        const type = isClass(self) ? self : callee.library?.base;
        const view = native(() => NULL, type?.label);
        if (type) classViews.set(view, { type, options: keywords, actions: values[0] });
        return view;
      },
    },
    finish,
  };
}
