import { NONE } from '@bug-hunter/code-index/internal';
import {
  NULL,
  flatten,
  isThing,
  stringOf,
  textOf,
  type Call,
  type Thing,
  type Value,
} from '../../evaluate/values.js';
import { each, methodsOf, type Application, type Framework } from '../framework.js';
import { Styles, type Link, type Route } from '../router.js';

const MAX_DEPTH = 12;
const ENDS = 'query mutation subscription handler action stateAction';
const ONE_OBJECT = { passes: 'next', takes: ['context', 'input', 'input'] } as const;

/** The calls of a builder's chain, first to last. */
function stepsOf(builder: Value | undefined): { name: string; call: Call }[] {
  const steps: ReturnType<typeof stepsOf> = [];
  for (
    let at = builder;
    isThing(at) && at.library;
    at = at.library.call?.callee ?? at.library.base
  ) {
    if (at.library.call) steps.unshift({ name: at.library.name, call: at.library.call });
  }
  return steps;
}

/** The middleware that a builder has gathered. */
function chainOf(builder: Value | undefined, depth: number = 0): Link[] {
  if (depth > MAX_DEPTH) return [];
  return stepsOf(builder).flatMap(({ name, call: { values, site } }): Link[] => {
    if (!/^(?:use|middleware|server|(?:unstable_)?(?:pipe|concat))$/.test(name)) return [];
    return values
      .flatMap((value) => flatten(value))
      .flatMap((value): Link[] => {
        const isBuilt =
          isThing(value) && stepsOf(value).some((step) => /middleware|concat|use/i.test(step.name));
        return isBuilt ? chainOf(value, depth + 1) : [{ value, style: ONE_OBJECT, site }];
      });
  });
}

/** tRPC and oRPC, safe actions and server functions, and the contracts of ts-rest. */
export function procedures(app: Application): Framework {
  const { m } = app;
  const routes = new Map<Value, Omit<Route, 'path'>>();
  const routers = new Map<Value, readonly Value[]>();

  const procedure = (call: Call): Value | undefined => {
    const { callee, values, site } = call;
    const { name = '', package: from = '', base } = callee.library ?? {};
    const value = values.at(-1);
    if (!callee.library || (value?.is !== 'function' && value?.is !== 'library')) return undefined;
    const made = Object.assign(m.libraries.result(call, callee.library, 0), { label: '' });
    const isAction = /action/i.test(name) || from.startsWith('@tanstack');
    const handler = { value, style: { ...ONE_OBJECT, passes: 'returns' as const }, site };
    routes.set(made, {
      kind: isAction ? 'action' : 'rpc',
      methods: [],
      chain: chainOf(base),
      handler,
      handlerType: isAction ? undefined : 'ProcedureHandler',
    });
    return made;
  };

  /** ts-rest pairs a contract with an object of handlers that has the same keys. */
  function implement(contract: Value, handlers: Value, site: number, depth: number): void {
    const router = app.router('Contract');
    router.isRoot = true;
    for (const [key, value] of isThing(handlers) && depth < MAX_DEPTH
      ? (handlers.fields ?? [])
      : []) {
      const declared = m.member(contract, key);
      const path = m.member(declared, 'path');
      const handler = value.is === 'object' ? m.member(value, 'handler') : value;
      if (path.is !== 'scalar' || path.value === null) implement(declared, value, site, depth + 1);
      else
        router.add({
          kind: 'http',
          methods: methodsOf(m.member(declared, 'method')),
          path: textOf(path),
          chain: [],
          handler: { value: handler, style: Styles.hook, site },
          handlerType: 'ContractHandler',
        });
    }
  }

  function finish(): void {
    const router = Object.assign(app.router('Procedures'), { isRoot: true });
    const listed = new Set<Value>();
    const inner = new Set<Value>();
    const walk = (
      value: Value,
      path: string[],
      visit: (value: Value, path: string[]) => void,
    ): void => {
      if (path.length > MAX_DEPTH) return;
      visit(value, path);
      for (const part of routers.get(value) ?? []) walk(part, path, visit);
      for (const [key, field] of value.is === 'object' ? (value.fields ?? []) : [])
        walk(field, [...path, key], visit);
    };
    for (const root of routers.keys())
      walk(root, [], (value) => void (value !== root && inner.add(value)));
    for (const root of [...routers.keys()].filter((one) => !inner.has(one))) {
      walk(root, [], (value, path) => {
        const route = routes.get(value);
        if (route && listed.add(value)) router.add({ ...route, path: path.join('.') });
      });
    }
    for (const [value, route] of routes) {
      const { label = '', node = NONE } = value as Thing;
      if (!listed.has(value))
        router.add({ ...route, path: label || m.program.text(m.r.uses.of(node)[0] ?? NONE) });
    }
  }

  return {
    packages:
      /^(?:@trpc\/server|@orpc\/server|next-safe-action|zsa|@tanstack\/(?:\w+-)?start|@ts-rest\/.*)$/,
    seeds: /^(?:mutation|subscription|action|stateAction|handler|mergeRouters|\w*[rR]outer|query)$/,
    calls: {
      ...each(ENDS, () => procedure),
      ...each('router mergeRouters', () => (call) => {
        const [first = NULL, second] = call.values;
        if (call.callee.library?.package === '@ts-rest/core') {
          const prefix = stringOf(m.member(second ?? NULL, 'pathPrefix')) ?? '';
          for (const route of isThing(first) && prefix ? (first.fields?.values() ?? []) : [])
            m.store(
              route,
              'path',
              { is: 'scalar', value: prefix + textOf(m.member(route, 'path')) },
              true,
            );
          return first;
        }
        if (call.callee.library?.package.startsWith('@ts-rest'))
          return void implement(first, second ?? NULL, call.site, 0);
        const made = m.make('object');
        routers.set(made, call.values);
        return made;
      }),
    },
    finish,
  };
}
