import { NULL, flatten, isNull, isThing, option, textOf } from '../../evaluate/values.js';
import type { Call, Value } from '../../evaluate/values.js';
import { methodsOf, type Application, type Framework } from '../framework.js';
import { declaredCheck, links } from '../links.js';
import { Styles, type Link, type Router } from '../router.js';

export function hapi(app: Application): Framework {
  const { m } = app;
  /** It holds for the routes that were added before it, too. */
  const defaults = new Map<Router, Link>();
  const later: (() => void)[] = [];

  function check(auth: Value, site: number): Link[] {
    const mode = textOf(auth.is === 'object' ? m.member(auth, 'mode') : auth);
    const hasScope = isThing(auth) && (auth.fields?.has('scope') || auth.fields?.has('access'));
    return /^(?:false|try|optional)$/.test(mode)
      ? []
      : [declaredCheck(hasScope ? 'role' : 'user', 'auth', site)];
  }

  function route(router: Router, { values, site }: Call): undefined {
    for (const value of flatten(values[0])) {
      const field = (name: string): Value | undefined =>
        [value, m.member(value, 'options'), m.member(value, 'config')]
          .map((holder) => (isThing(holder) ? holder.fields?.get(name) : undefined))
          .find(Boolean);
      const [handler] = links(app, [field('handler')], Styles.hook, site);
      const auth = field('auth');
      const steps = flatten(field('pre')).map((one) =>
        one.is === 'object' ? m.member(one, 'method') : one,
      );
      later.push(() => {
        const general = defaults.get(roots.get(router) ?? router);
        const chain = [
          ...(auth ? check(auth, site) : general ? [general] : []),
          ...links(app, steps, Styles.hook, site),
        ];
        if (handler)
          router.add({
            methods: methodsOf(field('method')),
            path: textOf(field('path')),
            chain,
            handler,
            handlerType: 'HapiHandler',
          });
      });
    }
  }

  const roots = new Map<Router, Router>();
  function register(router: Router, call: Call): undefined {
    for (const given of flatten(call.values[0]).filter(({ is }) => is === 'object')) {
      const [inner, holder] = app.nested('HapiServer');
      const wrapped = m.member(given, 'plugin');
      const routes = [m.member(given, 'routes'), option(call, 'routes')].find(isThing);
      roots.set(inner, roots.get(router) ?? router);
      router.mount(textOf(routes ? m.member(routes, 'prefix') : NULL), inner);
      m.apply(m.member(isNull(wrapped) ? given : wrapped, 'register'), [
        holder,
        m.member(given, 'options'),
      ]);
    }
  }

  return {
    routers: { HapiServer: { new: (router) => void (router.isRoot = true), route, register } },
    packages: /^(?:@hapi\/hapi|hapi|\?)$/,
    calls: {
      /** `server.auth.default(…)`, whose `default` reads as the holder itself. */
      auth({ callee, values: [auth = NULL], site }) {
        const router = app.routerOf(callee.library?.base);
        const [link] = check(auth, site);
        if (router && link) defaults.set(roots.get(router) ?? router, link);
      },
    },
    finish: () => later.forEach((step) => step()),
  };
}
