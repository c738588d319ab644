import { NULL, flatten, option, stringOf, textOf } from '../../evaluate/values.js';
import type { Call, Value } from '../../evaluate/values.js';
import { coreOf, each, methodsOf, type Application, type Framework } from '../framework.js';
import { declaredCheck, links } from '../links.js';
import { Styles, type Link, type Router } from '../router.js';
import { fill, operationsOf, servicesOf } from '../services.js';
import { TITLED_VERBS } from './chi.js';

/** Huma's operations, on the router that its adapter is given. */
export function huma(app: Application): Framework {
  const { m } = app;
  const { program, r } = m;
  const apiOf = (value: Value | undefined): Router => app.routerOf(value) ?? app.router('HumaApi');

  function add(call: Call, methods: string[], path: Value | undefined, chain: Link[]): Value {
    const { values, site } = call;
    const value = values[2] ?? NULL;
    const core = coreOf(value);
    if (core) fill(app, program.arguments(core.node)[1], 'OperationInput');
    const handler = { value, style: Styles.served, site };
    apiOf(values[0]).add({ methods, path: textOf(path), chain, handler });
    return NULL;
  }

  function below(router: Router | undefined, { values }: Call): Value {
    const [inner, holder] = app.nested('HumaApi');
    router?.mount(values.map(stringOf).find(Boolean) ?? '', inner);
    return holder;
  }

  return {
    packages: /^github\.com\/danielgtaylor\/huma(?:\/|$)/,
    seeds: /^(?:Register|Get|Post|Put|Patch|Delete)$/,
    isSeed: (site) => program.text(program.operand(program.operand(site, 0), 0)) === 'huma',
    routers: {
      HumaApi: {
        UseMiddleware: (router, { values, site }) =>
          void router.use({ pattern: '', isPrefix: true }, links(app, values, Styles.pair, site)),
      },
    },
    calls: {
      ...each('New NewWithPrefix NewWithGroup NewV2 NewV4', () => (call) => {
        const at = Number(call.callee.label === 'NewWithGroup');
        const isAdapter = call.callee.library?.package.includes('/adapters/') && !call.self;
        return isAdapter ? below(app.routerOf(call.values[at]), call) : undefined;
      }),
      NewGroup: (call) => below(apiOf(call.values[0]), call),
      ...each(
        TITLED_VERBS,
        (verb) => (call) =>
          call.values.length > 2 ? add(call, [verb.toUpperCase()], call.values[1], []) : undefined,
      ),
      Register(call) {
        const { site } = call;
        // Only the application's own middleware acts on what an operation declares.
        const isGuarded = flatten(option(call, 'Security')).length > 0;
        return add(call, methodsOf(option(call, 'Method')), option(call, 'Path'), [
          ...(isGuarded ? [declaredCheck('unknown', 'Security', site)] : []),
          ...links(app, [option(call, 'Middlewares')], Styles.pair, site),
        ]);
      },
      AutoRegister({ values: [api = NULL, given], site }) {
        for (const service of servicesOf(app, given, () =>
          r.types.typesOf(program.argument(site, 1)),
        ))
          for (const { name, value } of operationsOf(app, service))
            if (name.startsWith('Register')) m.apply(value, [api]);
        return NULL;
      },
    },
  };
}
