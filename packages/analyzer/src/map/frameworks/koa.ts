import { textOf } from '../../evaluate/values.js';
import { each, type Application, type Framework } from '../framework.js';
import { links } from '../links.js';
import { Styles } from '../router.js';
import { ordered } from './ordered.js';

export function koa(app: Application): Framework {
  const { m } = app;
  const methods = ordered(app, { style: Styles.pair, handlerType: 'KoaHandler', isApp: /^koa$/i });
  return {
    routers: {
      KoaRouter: {
        ...methods,
        new(router, call) {
          methods['new']?.(router, call);
          // A router's middleware runs only for its own routes.
          router.leaks = router.isRoot;
        },
        prefix: (router, { values }) => void (router.prefix = textOf(values[0])),
        ...each('routes middleware', () => () => undefined),
        allowedMethods: () => m.list([]),
      },
    },
    packages: /^koa-mount$/,
    calls: {
      // It is called as it is imported.
      ''({ values, site }) {
        const [router, holder] = app.nested('KoaRouter');
        const inner = app.routerOf(values.at(-1));
        const path = values.length > 1 ? textOf(values[0]) : '';
        router.leaks = true;
        if (inner) router.mount(path, inner);
        else
          router.use(
            { pattern: path, isPrefix: true },
            links(app, values.slice(-1), Styles.pair, site),
          );
        return holder;
      },
    },
  };
}
