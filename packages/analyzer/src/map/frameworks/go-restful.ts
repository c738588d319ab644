import { memoized } from '@bug-hunter/contracts/internal';
import { NULL, stepsBehind, textOf, type Value } from '../../evaluate/values.js';
import { methodsOf, type Application, type Framework, type Method } from '../framework.js';
import { asHandler, attach } from '../http-handlers.js';
import { links } from '../links.js';
import { Styles, type Router } from '../router.js';
import { handlerRouter } from '../services.js';
import { UPPER_VERBS } from './http-router.js';

/** go-restful's containers and web services. */
export function goRestful(app: Application): Framework {
  const shared = memoized(() => {
    const [router, holder] = handlerRouter(app, 'RestfulContainer');
    return { router: Object.assign(router, { isRoot: true }), holder };
  });
  const filter: Method = (router, { values, site }) =>
    void router.hooks.push(...links(app, values, Styles.intercepting, site));
  const add: Method = (router, { values: [service] }) => {
    const inner = app.routerOf(service);
    if (inner) router.mount('', inner);
    return undefined;
  };

  function addBuilt(router: Router, builder: Value | undefined, site: number): undefined {
    const calls = stepsBehind(builder).flatMap(({ call }) => call ?? []);
    const given = (name: string): Value[] =>
      calls
        .filter(({ callee }) => callee.label === name)
        .flatMap(({ values }) => values.slice(0, 1));
    const verb = UPPER_VERBS.find((one) => given(one).length > 0);
    attach(app, router, {
      methods: verb ? [verb] : methodsOf(given('Method')[0]),
      path: textOf(given(verb ?? 'Path')[0] ?? NULL).replace(/:\*\}/, '*}'),
      chain: links(app, given('Filter').reverse(), Styles.intercepting, site),
      value: given('To')[0],
      site,
    });
  }

  return {
    packages: /^github\.com\/emicklei\/go-restful$/,
    routers: {
      RestfulContainer: { new: (_, { self }) => asHandler(app, self), Add: add, Filter: filter },
      RestfulService: {
        Path: (router, { values: [path] }) => void (router.prefix = textOf(path)),
        Route: (router, { values: [builder], site }) => addBuilt(router, builder, site),
        Filter: filter,
      },
    },
    calls: {
      Add: (call) => (call.self ? undefined : add(shared().router, call)),
      Filter: (call) => (call.self ? undefined : filter(shared().router, call)),
    },
    member: ({ library }, name) =>
      name === 'DefaultContainer' && library?.package.endsWith('/go-restful')
        ? shared().holder
        : undefined,
  };
}
