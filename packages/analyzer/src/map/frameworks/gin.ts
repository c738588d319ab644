import { scalar, textOf, type Value } from '../../evaluate/values.js';
import { each, methodsOf, type Application, type Framework, type Method } from '../framework.js';
import { asHandler, attach } from '../http-handlers.js';
import { links } from '../links.js';
import { Styles, type Router } from '../router.js';
import { UPPER_VERBS } from './http-router.js';

/** A group has the middleware that its parent had when it was made. */
export function gin(app: Application): Framework {
  const style = Styles.aborting;
  const add = (
    router: Router,
    methods: string[],
    values: readonly Value[],
    site: number,
  ): undefined => {
    const [path, ...handlers] = values;
    const chain = links(app, handlers, style, site);
    const value = chain.pop()?.value;
    attach(app, router, { methods, path: textOf(path), chain, value, style, site });
  };
  const named: Method = (router, { values: [verbs, ...rest], site }) =>
    add(router, methodsOf(verbs), rest, site);
  return {
    routers: {
      GinRouter: {
        new(router, { self, callee }) {
          router.isRoot = /^(?:New|Default)$/.test(callee.label);
          asHandler(app, self);
        },
        ...each(
          [...UPPER_VERBS, 'Any'],
          (verb): Method =>
            (router, { values, site }) =>
              add(router, [verb === 'Any' ? 'ALL' : verb], values, site),
        ),
        Handle: named,
        Match: named,
        NoRoute: (router, { values, site }) =>
          add(router, ['ALL'], [scalar('/*'), ...values], site),
        Use: (router, { values, site }) =>
          void router.use({ pattern: '', isPrefix: true }, links(app, values, style, site)),
        Group(router, { values: [path, ...rest], site }) {
          const [inner, holder] = app.nested('GinRouter');
          router.mount(textOf(path), inner, links(app, rest, style, site));
          return holder;
        },
        Handler: () => undefined,
      },
    },
  };
}
