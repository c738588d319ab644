import { NULL, flatten, textOf, type Value } from '../../evaluate/values.js';
import { each, type Application, type Framework, type Method } from '../framework.js';
import { asHandler, attach } from '../http-handlers.js';
import { links } from '../links.js';
import { Styles, type Router } from '../router.js';
import { TITLED_VERBS } from './chi.js';

/** Macaron and Flamego. What is added while a group's function runs belongs to that group. */
export function macaron(app: Application): Framework {
  const { m } = app;
  const style = Styles.injected;
  const open = new Map<Router, Router>();
  const add = (
    router: Router,
    verbs: string,
    path: string,
    handlers: readonly Value[],
    site: number,
  ): undefined => {
    const chain = links(app, handlers, style, site);
    const methods = verbs
      .toUpperCase()
      .replace(/^(?:ANY|\*)$/, 'ALL')
      .split(/\s*,\s*/);
    attach(app, open.get(router) ?? router, {
      methods,
      path,
      value: chain.pop()?.value,
      chain,
      style,
      site,
    });
  };
  const below = (
    router: Router,
    type: string,
    path: Value | undefined,
    handlers: readonly Value[],
    site: number,
  ): [Router, Value] => {
    const [inner, holder] = app.nested(type);
    (open.get(router) ?? router).mount(textOf(path), inner, links(app, handlers, style, site));
    return [inner, holder];
  };
  return {
    routers: {
      MacaronRouter: {
        new(router, { self }) {
          router.isRoot = true;
          asHandler(app, self);
        },
        ...each(
          [...TITLED_VERBS, 'Any'],
          (verb): Method =>
            (router, { values: [path, ...rest], site }) =>
              add(router, verb, textOf(path), rest, site),
        ),
        ...each('Route Routes Handle', (): Method => (router, { values, site }) => {
          // The two libraries put the methods and the path in different orders.
          const texts = values.slice(0, 2).map(textOf);
          const [verbs = '', path = ''] = /^[A-Z*]/.test(texts[0] ?? '') ? texts : texts.reverse();
          return add(router, verbs, path, flatten(m.list(values.slice(2))), site);
        }),
        Use: (router, { values, site }) =>
          void router.hooks.push(...links(app, values, style, site)),
        Combo: (router, { values: [path, ...rest], site }) =>
          below(router, 'MacaronCombo', path, rest, site)[1],
        Group(router, { values: [path, fill = NULL, ...rest], site }) {
          const outer = open.get(router) ?? router;
          const [inner] = below(router, 'MacaronRouter', path, rest, site);
          open.set(router, inner);
          try {
            m.apply(fill, []);
          } finally {
            open.set(router, outer);
          }
        },
      },
      MacaronCombo: each(
        TITLED_VERBS,
        (verb): Method =>
          (router, { values, site }) =>
            add(router, verb, '', values, site),
      ),
    },
  };
}
