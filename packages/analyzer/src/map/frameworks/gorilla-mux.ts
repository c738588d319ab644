import { remember } from '@bug-hunter/contracts/internal';
import { textOf, type Value } from '../../evaluate/values.js';
import { each, methodsOf, type Application, type Framework, type Method } from '../framework.js';
import { asHandler, attach, wrappers } from '../http-handlers.js';
import type { Router } from '../router.js';

/** A route is built up by calls in any order. */
interface Draft {
  methods: readonly string[];
  isPrefix?: boolean;
  name?: string;
  handler?: { value: Value | undefined; site: number };
}

export function gorillaMux(app: Application): Framework {
  const drafts = new Map<Router, Draft>();
  const draftOf = (route: Router): Draft => remember(drafts, route, () => ({ methods: ['ALL'] }));
  const below = (router: Router, type: string): [Router, Value] => {
    const [inner, holder] = app.nested(type);
    asHandler(app, holder);
    router.mount('', inner);
    draftOf(inner).methods = draftOf(router).methods;
    return [inner, holder];
  };
  const path =
    (isPrefix: boolean): Method =>
    (route, { values }) => {
      route.prefix += textOf(values[0]);
      draftOf(route).isPrefix = isPrefix;
    };
  const handler: Method = (route, { values, site }) =>
    void (draftOf(route).handler = { value: values.at(-1), site });
  const ofRoute: Record<string, Method> = {
    Path: path(false),
    PathPrefix: path(true),
    Handler: handler,
    HandlerFunc: handler,
    Methods: (route, { values }) => void (draftOf(route).methods = methodsOf(app.m.list(values))),
    Name: (route, { values }) => void (draftOf(route).name = textOf(values[0])),
    Subrouter: (route) => below(route, 'MuxRouter')[1],
  };
  const starting =
    (...steps: (Method | undefined)[]): Method =>
    (router, call) => {
      const [route, holder] = below(router, 'MuxRoute');
      for (const step of steps) step?.(route, call);
      return holder;
    };
  return {
    routers: {
      MuxRoute: ofRoute,
      MuxRouter: {
        new: (_, { self }) => asHandler(app, self),
        ...each('Handle HandleFunc', () => starting(path(false), handler)),
        ...each(
          'NewRoute Name Headers Host MatcherFunc Methods Path PathPrefix Queries Schemes',
          (name) => starting(ofRoute[name]),
        ),
        Use: (router, { values, site }) => void router.hooks.push(...wrappers(app, values, site)),
      },
    },
    finish() {
      for (const [route, { methods, isPrefix, handler, name: endpoint = '' }] of drafts) {
        const before = route.parts.length;
        if (handler)
          attach(app, route, { methods, endpoint, path: isPrefix ? '/*' : '', ...handler });
        // A router that is the handler of a prefix sees the whole path.
        if (route.parts[before]?.is === 'mount') route.prefix = '';
      }
    },
  };
}
