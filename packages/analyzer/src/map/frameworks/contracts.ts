import { NULL, option, scalar, stringOf, textOf } from '../../evaluate/values.js';
import type { Call, Value } from '../../evaluate/values.js';
import { methodsOf, type Application, type Framework } from '../framework.js';
import { links } from '../links.js';
import { Styles, type Router } from '../router.js';

const MAX_DEPTH = 12;

/** ts-rest pairs a contract with an object of handlers that has the same keys. */
export function contracts(app: Application): Framework {
  const { m } = app;

  function implement(
    router: Router,
    contract: Value,
    handlers: Value,
    site: number,
    depth: number,
  ): void {
    if (handlers.is !== 'object' || depth >= MAX_DEPTH) return;
    for (const [key, value] of handlers.fields ?? []) {
      m.spend(1);
      const declared = m.member(contract, key);
      const path = m.member(declared, 'path');
      const inner = app.routerOf(value);
      if (inner) router.mount('', inner);
      else if (stringOf(path) === undefined) implement(router, declared, value, site, depth + 1);
      else {
        const [handler, middleware] =
          value.is === 'object'
            ? [m.member(value, 'handler'), m.member(value, 'middleware')]
            : [value];
        router.add({
          methods: methodsOf(m.member(declared, 'method')),
          path: textOf(path),
          chain: links(app, [middleware], Styles.express, site),
          handler: { value: handler, style: Styles.hook, site },
          handlerType: 'ContractHandler',
        });
      }
    }
  }

  function prefixed(contract: Value, prefix: string, depth: number): Value {
    if (contract.is !== 'object' || depth > MAX_DEPTH) return contract;
    const path = stringOf(contract.fields?.get('path'));
    const copy = m.make('object');
    m.spend(contract.fields?.size ?? 0);
    for (const [key, value] of contract.fields ?? [])
      copy.set(
        key,
        path === undefined
          ? prefixed(value, prefix, depth + 1)
          : key === 'path'
            ? scalar(prefix + path)
            : value,
      );
    return copy;
  }

  const implemented = ({ values: [contract = NULL, handlers = NULL], site }: Call): Value => {
    const [router, holder] = app.nested('Contract');
    router.isRoot = true;
    implement(router, contract, handlers, site, 0);
    return holder;
  };
  return {
    packages: /^@ts-rest\//,
    seeds: /^(?:router|createNextRoute|createExpressEndpoints)$/,
    calls: {
      router(call) {
        const [contract = NULL, options = NULL] = call.values;
        if (call.callee.library?.package !== '@ts-rest/core') return implemented(call);
        return prefixed(contract, stringOf(m.member(options, 'pathPrefix')) ?? '', 0);
      },
      createNextRoute: implemented,
      createExpressEndpoints(call) {
        const inner = app.routerOf(call.values[1]) ?? app.routerOf(implemented(call));
        const outer = app.routerOf(call.values[2]);
        const middleware = option(call, 'globalMiddleware');
        if (inner) outer?.mount('', inner, links(app, [middleware], Styles.express, call.site));
        return NULL;
      },
    },
  };
}
