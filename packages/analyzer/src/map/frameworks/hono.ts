import { NULL, option, textOf, unknown, type Call, type Value } from '../../evaluate/values.js';
import { each, methodsOf, type Application, type Framework } from '../framework.js';
import { Styles, type Router } from '../router.js';
import { ordered } from './ordered.js';

export function hono(app: Application): Framework {
  const { m } = app;
  const methods = ordered(app, { style: Styles.pair, handlerType: 'HonoHandler', isApp: /Hono$/ });
  const add = (router: Router, method: string, call: Call, values: readonly Value[]): undefined =>
    void (methods[method.toLowerCase()] ?? methods['all'])?.(router, { ...call, values });
  return {
    routers: {
      Hono: {
        ...methods,
        /** It gives another view of the same routes. */
        basePath(router, { values: [path], site }) {
          if (m.program.isCall(m.program.operand(site, 1)))
            return void (router.prefix += textOf(path));
          const [inner, holder] = app.nested('Hono');
          inner.leaks = true;
          router.mount(textOf(path), inner);
          return holder;
        },
        on(router, call) {
          for (const method of methodsOf(call.values[0]))
            add(router, method, call, call.values.slice(1));
        },
        openapi(router, call) {
          const [declared = unknown(), handler = NULL] = call.values;
          const [method, ...values] = ['method', 'path', 'middleware'].map((name) =>
            m.member(declared, name),
          );
          return add(router, textOf(method), call, [...values, handler]);
        },
      },
    },
    packages: /^(?:hono|@hono\/zod-openapi)$/,
    calls: {
      ...each('createMiddleware createRoute', () => (call: Call) => call.values[0]),
      createApp({ callee, site }) {
        const [router, holder] = app.nested('Hono');
        Object.assign(router, { isRoot: true, leaks: true });
        const factory = callee.library?.base?.library?.call;
        const start = factory && option(factory, 'initApp');
        if (start) m.apply(start, [holder], { site });
        return holder;
      },
    },
  };
}
