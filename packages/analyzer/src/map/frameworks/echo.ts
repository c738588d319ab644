import { textOf, type Call, type Value } from '../../evaluate/values.js';
import { each, methodsOf, type Application, type Framework, type Method } from '../framework.js';
import { asHandler, attach, wrappers } from '../http-handlers.js';
import { Styles, type Link, type Router } from '../router.js';
import { UPPER_VERBS } from './http-router.js';

/** The server's middleware runs for every route, and a group's for those that are added after it. */
export function echo(app: Application): Framework {
  const style = Styles.chained;
  const around = (values: readonly Value[], site: number): Link[] =>
    wrappers(app, values, site, style);
  const add = (
    router: Router,
    methods: string[],
    values: readonly Value[],
    site: number,
  ): Value => {
    const [path, value, ...rest] = values;
    attach(app, router, {
      methods,
      path: textOf(path),
      chain: around(rest, site),
      value,
      style,
      site,
    });
    return app.m.make('unknown');
  };
  const named: Method = (router, { values: [verbs, ...rest], site }) =>
    add(router, methodsOf(verbs), rest, site);
  const group = (router: Router, path: string, { values, site }: Call): Value => {
    const [inner, holder] = app.nested('EchoGroup');
    router.mount(path, inner, around(values.slice(1), site));
    return holder;
  };
  const shared: Record<string, Method> = {
    ...each(
      [...UPPER_VERBS, 'Any', 'RouteNotFound'],
      (verb): Method =>
        (router, { values, site }) =>
          add(router, [UPPER_VERBS.includes(verb) ? verb : 'ALL'], values, site),
    ),
    Add: named,
    Match: named,
    Group: (router, call) => group(router, textOf(call.values[0]), call),
  };
  return {
    routers: {
      EchoServer: {
        ...shared,
        new(router, { self }) {
          router.isRoot = true;
          asHandler(app, self);
        },
        Host: (router, call) => group(router, '', call),
        Pre: (router, { values, site }) => void router.globalHooks.push(...around(values, site)),
        Use: (router, { values, site }) => void router.hooks.push(...around(values, site)),
      },
      EchoGroup: {
        ...shared,
        Use: (router, { values, site }) =>
          void router.use({ pattern: '', isPrefix: true }, around(values, site)),
      },
    },
  };
}
