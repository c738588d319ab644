import { NULL, textOf, type Value } from '../../evaluate/values.js';
import {
  VERBS,
  each,
  methodsOf,
  type Application,
  type Framework,
  type Method,
} from '../framework.js';
import { asHandler, attach, chainOf, wrappers } from '../http-handlers.js';
import type { Link, Router } from '../router.js';
import { readPattern } from './net-http.js';

/** `Get` for `get`. */
export const TITLED_VERBS: readonly string[] = VERBS.map(
  (verb) => verb.charAt(0).toUpperCase() + verb.slice(1),
);

export function chi(app: Application): Framework {
  const { m } = app;
  const below = (router: Router, path: string, links: readonly Link[], fill?: Value): Value => {
    const [inner, holder] = app.nested('ChiRouter');
    asHandler(app, holder);
    router.mount(path, inner, links);
    if (fill) m.apply(fill, [holder]);
    return holder;
  };
  const route =
    (verb: string): Method =>
    (router, { values: [path, value], site }) =>
      void attach(app, router, { methods: [verb.toUpperCase()], path: textOf(path), value, site });
  return {
    packages: /^github\.com\/go-chi\/chi$/,
    routers: {
      ChiRouter: {
        new: (_, { self }) => asHandler(app, self),
        ...each(TITLED_VERBS, route),
        ...each('Handle HandleFunc', (): Method => (router, { values: [pattern, value], site }) => {
          const path = textOf(pattern).replace(/^[A-Z]+\s+/, '');
          return void attach(app, router, {
            methods: readPattern(pattern).methods,
            path,
            value,
            site,
          });
        }),
        ...each(
          'Method MethodFunc',
          (): Method =>
            (router, { values: [verb, path, value], site }) =>
              void attach(app, router, {
                methods: methodsOf(verb),
                path: textOf(path),
                value,
                site,
              }),
        ),
        NotFound: (router, { values: [value], site }) =>
          void attach(app, router, { methods: ['ALL'], path: '/*', value, site }),
        Mount(router, { values: [pattern, value], site }) {
          const relative = { type: 'ChiRouter', path: textOf(pattern) };
          attach(app, router, {
            methods: ['ALL'],
            path: `${relative.path}/*`,
            value,
            site,
            relative,
          });
        },
        Use: (router, { values, site }) => void router.hooks.push(...wrappers(app, values, site)),
        With: (router, { values, site }) => below(router, '', wrappers(app, values, site)),
        Group: (router, { values: [fill] }) => below(router, '', [], fill),
        Route: (router, { values: [path, fill = NULL] }) => below(router, textOf(path), [], fill),
      },
    },
    calls: {
      Chain({ values }) {
        const apply = chainOf(app, values);
        return m.list(values).set('Handler', apply).set('HandlerFunc', apply);
      },
    },
  };
}
