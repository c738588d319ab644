import { NONE, Op } from '@bug-hunter/code-index/internal';
import { copyFields } from '../../evaluate/collections.js';
import type { Machine } from '../../evaluate/machine.js';
import {
  NULL,
  flatten,
  isThing,
  option,
  stepsBehind,
  type Call,
  type Thing,
  type Value,
} from '../../evaluate/values.js';
import { coreOf, each, type Application, type Framework } from '../framework.js';
import { Styles, type Link, type Route } from '../router.js';

const MAX_DEPTH = 12;
const ENDS = 'query mutation subscription handler action stateAction';

/** The calls of a builder's chain, first to last. */
function stepsOf(builder: Value | undefined): { name: string; call: Call }[] {
  return stepsBehind(builder)
    .flatMap(({ name, call }) => (call ? { name, call } : []))
    .reverse();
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
        return isBuilt ? chainOf(value, depth + 1) : [{ value, style: Styles.context, site }];
      });
  });
}

/** Each `meta(…)` adds to those before it, and the first to tRPC's `defaultMeta`. */
function metaOf(m: Machine, builder: Value | undefined): Value {
  const meta = m.make('object');
  for (const { name, call } of stepsOf(builder)) {
    const added =
      name === 'create' ? option(call, 'defaultMeta') : name === 'meta' && call.values[0];
    if (added) copyFields(m, meta, added);
  }
  return meta;
}

/** tRPC and oRPC, safe actions and server functions. */
export function procedures(app: Application): Framework {
  const { m } = app;
  const routes = new Map<Value, Omit<Route, 'path'>>();
  const routers = new Map<Value, readonly Value[]>();
  /** oRPC puts the middleware of a builder before each procedure of a router that it makes. */
  const chains = new Map<Value, Link[]>();

  function gather(parts: readonly Value[], { callee: { library } }: Call): Value {
    const made = m.make('object');
    routers.set(made, parts);
    if (library?.package === '@orpc/server') chains.set(made, chainOf(library.base));
    return made;
  }

  const procedure = (call: Call): Value | undefined => {
    const { callee, values, site } = call;
    const { name = '', package: from = '', base } = callee.library ?? {};
    const value = values.at(-1);
    if (!callee.library || (value?.is !== 'function' && value?.is !== 'library')) return undefined;
    const made = Object.assign(m.libraries.result(call, callee.library, 0), { label: '' });
    const isAction = /action/i.test(name) || from.startsWith('@tanstack');
    const handler = { value, style: { ...Styles.context, passes: 'returns' as const }, site };
    routes.set(made, {
      kind: isAction ? 'action' : 'rpc',
      methods: [],
      chain: chainOf(base),
      options: metaOf(m, base),
      handler,
      handlerType: isAction ? undefined : 'ProcedureHandler',
    });
    return made;
  };

  function finish(): void {
    // Each export of a file that starts with `use server` is an action.
    const directives = [...m.r.api.directives.values()].flatMap((row) =>
      m.r.library.conventions.get(row),
    );
    const router = Object.assign(app.router('Procedures'), { isRoot: true });
    const listed = new Set<Value>();
    const inner = new Set<Value>();
    const open = new Set<Value>();
    const walk = (
      value: Value,
      path: string[],
      visit: (value: Value, path: string[], above: readonly Link[]) => void,
      above: readonly Link[] = [],
    ): void => {
      m.spend(1);
      if (path.length > MAX_DEPTH || open.has(value)) return;
      visit(value, path, above);
      open.add(value);
      for (const part of routers.get(value) ?? [])
        walk(part, path, visit, [...above, ...(chains.get(value) ?? [])]);
      for (const [key, field] of value.is === 'object' ? (value.fields ?? []) : [])
        walk(field, [...path, key], visit, above);
      open.delete(value);
    };
    for (const root of routers.keys())
      walk(root, [], (value) => void (value !== root && inner.add(value)));
    for (const root of [...routers.keys()].filter((one) => !inner.has(one))) {
      walk(root, [], (value, path, above) => {
        const route = routes.get(value);
        if (route && listed.add(value))
          router.add({ ...route, chain: [...above, ...route.chain], path: path.join('.') });
      });
    }
    for (const node of directives) {
      const { base } = m.program.moduleOf(node);
      const exported = m.program.owner(node) === base ? m.exportsOf(base) : undefined;
      for (const [path, value] of (isThing(exported) && exported.fields) || []) {
        const handler = { value, style: Styles.bare, site: base };
        if (coreOf(value) && !routes.has(value)) router.add({ kind: 'action', path, handler });
      }
    }
    for (const [value, route] of routes) {
      const { label = '', node = NONE } = value as Thing;
      if (!listed.has(value))
        router.add({ ...route, path: label || m.program.text(m.r.uses.of(node)[0] ?? NONE) });
    }
  }

  return {
    packages: /^(?:@trpc\/server|@orpc\/server|next-safe-action|zsa|@tanstack\/(?:\w+-)?start)$/,
    seeds:
      /^(?:mutation|subscription|action|stateAction|handler|mergeRouters|(?!use)\w*[rR]outer|query)$/,
    isSeed(site, name) {
      const { program } = m;
      const last = program.op(program.origin(program.arguments(site).at(-1) ?? NONE));
      return name.endsWith('outer')
        ? last === Op.Object
        : name === 'mergeRouters' ||
            (program.operand(site, 1) !== NONE &&
              (last === Op.Function || last === Op.Call || last === Op.Member)) ||
            last === Op.Function;
    },
    calls: {
      ...each(ENDS, () => procedure),
      lazy(call) {
        const loaded = m.apply(call.values[0] ?? NULL, []);
        if (call.callee.library?.package === '@orpc/server')
          return gather([m.member(loaded, 'default')], call);
        // It may give a module whose only export is the router.
        const exported = isThing(loaded) && !routers.has(loaded) ? loaded.fields?.values() : [];
        return [...(exported ?? [])].find((value) => routers.has(value)) ?? loaded;
      },
      ...each('router mergeRouters', () => (call) => gather(call.values, call)),
    },
    finish,
  };
}
