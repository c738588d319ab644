import { NULL, flatten, textOf, type Value } from '../../evaluate/values.js';
import { each, methodsOf, type Application, type Framework, type Method } from '../framework.js';
import { attach } from '../http-handlers.js';
import { links } from '../links.js';
import { joinPaths } from '../paths.js';
import { Styles, type Router } from '../router.js';
import { TITLED_VERBS } from './chi.js';

/** An application has one list of routes and middleware. A group only puts its path before them. */
export function fiber(app: Application): Framework {
  const { m } = app;
  const style = Styles.chained;
  const groups = new Map<Router, { root: Router; prefix: string }>();
  const place = (router: Router, path: string): { root: Router; prefix: string } => {
    const { root = router, prefix = '' } = groups.get(router) ?? {};
    return { root, prefix: joinPaths([prefix, path]) };
  };
  const add = (
    router: Router,
    methods: string[],
    values: readonly Value[],
    site: number,
  ): undefined => {
    const hasPath = values[0]?.is !== 'function';
    const { root, prefix: path } = place(router, hasPath ? textOf(values[0]) : '');
    const chain = links(app, values.slice(Number(hasPath)), style, site);
    attach(app, root, { methods, path, value: chain.pop()?.value, chain, style, site });
  };
  const use = (router: Router, path: string, values: readonly Value[], site: number): undefined => {
    const { root, prefix } = place(router, path);
    for (const link of links(app, values, style, site)) {
      const inner = app.routerOf(link.value);
      if (inner) root.mount(prefix, inner);
      else root.use({ pattern: prefix, isPrefix: true }, [link]);
    }
  };
  const group = (router: Router, path: Value | undefined): Value => {
    const [inner, holder] = app.nested('FiberRouter');
    groups.set(inner, place(router, textOf(path)));
    return holder;
  };
  const useAt: Method = (router, { values, site }) => {
    const paths = flatten(values[0]).filter(({ is }) => is === 'scalar');
    for (const path of paths.length > 0 ? paths : [NULL]) use(router, textOf(path), values, site);
  };
  return {
    routers: {
      FiberRouter: {
        new: (router, { callee }) => void (router.isRoot = callee.label === 'New'),
        ...each(
          [...TITLED_VERBS, 'All'],
          (verb): Method =>
            (router, { values, site }) =>
              add(router, [verb.toUpperCase()], values, site),
        ),
        Add: (router, { values: [verbs, ...rest], site }) =>
          add(router, methodsOf(verbs), rest, site),
        Use: useAt,
        Mount: useAt,
        Group(router, { values: [path, ...rest], site }) {
          use(router, textOf(path), rest, site);
          return group(router, path);
        },
        ...each('Route RouteChain', (): Method => (router, { values: [path, fill] }) => {
          const holder = group(router, path);
          if (fill) m.apply(fill, [holder]);
          return holder;
        }),
      },
    },
  };
}
