import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { NULL, isThing, scalar } from '../../evaluate/values.js';
import type { Call, Thing, Value } from '../../evaluate/values.js';
import { coreOf, each, type Application, type Framework, type Method } from '../framework.js';
import { declaredCheck, links } from '../links.js';
import { Styles, type Link, type Router } from '../router.js';
import { fill, handlerRouter, operationsOf, plainName, servicesOf } from '../services.js';
import { typeNameOf, withArguments, type Operation } from '../services.js';
import { readSchemas, type Definition, type Directive } from './graphql-schema.js';

const ROOT = /^(?:Query|Mutation|Subscription)$/;
const INTERCEPTS = ['InterceptOperation', 'InterceptRootField', 'InterceptField'];
const GUARDS = /auth|role|admin|perm|scope|logged|access/i;
const MAX_TYPES = 500;

/** gqlgen and graph-gophers/graphql-go, whose resolvers are methods. */
export function gqlgen(app: Application): Framework {
  const { m } = app;
  const { program, r } = m;
  const schema = memoized(() => readSchemas(app.files));

  /** By the plain spelling of their names, the functions that are put in a `DirectiveRoot`. */
  const assigned = memoized(() => {
    const isDirective = (fn: number): boolean =>
      typeNameOf(app, program.argument(fn, 2)) === 'Resolver';
    const writes = program
      .nodes(Op.Store, Op.Define)
      .filter((at) => !program.is(program.operand(at, 0), Op.Member, 'prototype'))
      .filter((at) => schema().has(`@${plainName(program.text(at))}`))
      .filter((at) => r.heap.functionsAt(program.operand(at, 1)).some(isDirective));
    return new Map(writes.map((at) => [plainName(program.text(at)), program.operand(at, 1)]));
  });

  const implementation = memoized((name: string): Value | undefined => {
    const node = assigned().get(plainName(name));
    return node === undefined ? undefined : m.identities.valueOf(node, m.frame);
  });

  function linkOf({ name, given }: Directive, site: number): Link[] {
    const fn = implementation(name);
    if (!fn || !coreOf(fn))
      return GUARDS.test(name) ? [declaredCheck('unknown', `@${name}`, site)] : [];
    const declared =
      schema()
        .get(`@${plainName(name)}`)
        ?.parts.values() ?? [];
    const values = [...declared].map((parameter): Value => {
      const { words = [], isList = false } = given.get(parameter.name) ?? {};
      const items = words.map((word) =>
        scalar(/^(?:true|false)$/.test(word) ? word === 'true' : word),
      );
      return isList ? m.list(items) : (items[0] ?? m.make('unknown'));
    });
    const value = withArguments(app, fn, Styles.directive.takes.length, values);
    return [{ value, style: Styles.directive, site, name: `@${name}` }];
  }

  /** The last directive of a field runs first. Those of the type that it gives run for it too. */
  function chainOf(holder: string, field: Definition | undefined, site: number): Link[] {
    const on = (type: string): Directive[] => schema().get(plainName(type))?.directives ?? [];
    const own = field ? [...on(field.type), ...field.directives].reverse() : [];
    return [
      // A field of any other type is asked for only below one that gives the type.
      ...(ROOT.test(holder) ? [] : [declaredCheck('unknown', 'parent field', site)]),
      ...on(holder)
        .flatMap((one) => linkOf(one, site))
        .map((link) => ({ ...link, isDoubtful: true })),
      ...own.flatMap((one) => linkOf(one, site)),
    ];
  }

  function add(router: Router, holder: string, { name, value }: Operation, site: number): void {
    const field = schema().get(plainName(holder))?.parts.get(plainName(name));
    const path = `${holder}.${field?.name ?? name.replace(/^[A-Z]+(?![a-z])|^./, (s) => s.toLowerCase())}`;
    const handler = { value, style: Styles.served, site };
    router.add({ kind: 'graphql', path, chain: chainOf(holder, field, site), handler });
  }

  /** The services that a method gives. */
  const givenBy = ({ value }: Operation, result?: Value): Thing[] =>
    servicesOf(app, result, () => program.returns(value.node).flatMap((at) => r.types.typesOf(at)));

  /** A root has a method for each type with resolvers, as in `Query() QueryResolver`. */
  function addResolvers(router: Router, root: Thing, site: number): void {
    for (const getter of operationsOf(app, root)) {
      const [result = NONE] = program.returns(getter.value.node);
      const [fn = NONE] = program.named(Op.Function, program.intern(`${getter.name}Resolver`));
      const asked = program.operand(fn, 0);
      const declared = schema().get(plainName(getter.name));
      const isGetter = ROOT.test(getter.name) || declared || r.types.isInterface(asked);
      if (getter.parameters.length > 0 || result === NONE || !isGetter) continue;
      const services = givenBy(getter, m.apply(getter.value, []));
      for (const operation of services.flatMap((one) => operationsOf(app, one))) {
        const { name, parameters } = operation;
        const isField = r.types.isInterface(asked)
          ? r.interfaces.requirements(asked).has(program.intern(name))
          : (declared?.parts.has(plainName(name)) ?? true);
        if (!isField || typeNameOf(app, parameters[0] ?? NONE) !== 'Context') continue;
        for (const at of parameters.slice(ROOT.test(getter.name) ? 1 : 2))
          fill(app, at, 'GraphqlArgument');
        add(router, getter.name, operation, site);
      }
    }
  }

  const roots = (): number[] =>
    [...r.types.members()].flatMap(([type, members]) => {
      const fn = program.operand(members.get(program.intern('Query')) ?? NONE, 1);
      const types = program.returns(fn).flatMap((at) => program.annotationsOf(program.origin(at)));
      return types.some((at) => /queryResolver$/i.test(program.text(at))) ? type : [];
    });

  function endpoint(): [Router, Thing] {
    const made = handlerRouter(app, 'GraphqlServer');
    made[0].isEndpoint = true;
    return made;
  }

  /** The root's methods are the fields of queries and mutations, and give the resolvers below. */
  function parseSchema({ values, site }: Call): Value {
    const [router, holder] = endpoint();
    const given = servicesOf(app, values[1], () => r.types.typesOf(program.argument(site, 1)));
    const open = new Map(given.map((service) => [service.label, { service, type: 'Query' }]));
    for (const { service, type } of open.values()) {
      for (const operation of operationsOf(app, service)) {
        const { name, parameters } = operation;
        const holders = given.includes(service) ? ['Query', 'Mutation', 'Subscription'] : [type];
        const fieldOf = (at: string): Definition | undefined =>
          schema().get(plainName(at))?.parts.get(plainName(name));
        const own = holders.find(fieldOf) ?? (schema().has(plainName(type)) ? undefined : type);
        if (own === undefined && !ROOT.test(name)) continue;
        for (const below of open.size < MAX_TYPES ? givenBy(operation) : []) {
          const gives = ROOT.test(name) ? name : fieldOf(own ?? '')?.type;
          if (!open.has(below.label))
            open.set(below.label, {
              service: below,
              type: gives ?? below.label.replace(/Resolver$/, ''),
            });
        }
        const input = parameters.find((at) => typeNameOf(app, at) !== 'Context');
        if (own === undefined || ROOT.test(name) || (!ROOT.test(own) && input === undefined))
          continue;
        fill(app, input, 'GraphqlArguments');
        add(router, own, operation, site);
      }
    }
    return holder;
  }

  const isServer = (value: Value | undefined): value is Thing =>
    value?.is === 'library' && m.libraries.isA(value, 'GraphqlServer');
  const around: Method = (router, { values, site }) =>
    void router.hooks.push(...links(app, values, Styles.pair, site));

  return {
    packages: /^github\.com\/(?:99designs\/gqlgen|graph-gophers\/graphql-go)(?:\/|$)/,
    seeds: /^(?:NewExecutableSchema|(?:Must)?ParseSchema)$/,
    routers: {
      GraphqlServer: {
        ...each('AroundOperations AroundRootFields AroundFields', () => around),
        Use(router, call) {
          const values = INTERCEPTS.map((name) => m.member(call.values[0] ?? NULL, name));
          return around(router, { ...call, values: values.filter(coreOf) });
        },
      },
    },
    calls: {
      ...each(
        'New NewDefaultServer GraphQL',
        () =>
          ({ values: [first] }) =>
            isServer(first) ? first : undefined,
      ),
      ...each('ParseSchema MustParseSchema', () => parseSchema),
    },
    generated({ callee, values: [config = NULL], site }) {
      if (callee.label !== 'NewExecutableSchema') return undefined;
      const [router, holder] = endpoint();
      for (const root of servicesOf(app, m.member(config, 'Resolvers'), roots))
        addResolvers(router, root, site);
      return router.parts.length > 0 ? holder : undefined;
    },
    // `relay.Handler{Schema: schema}` serves the schema.
    stored(base, name, value) {
      if (name === 'Schema' && isServer(value) && isThing(base)) base.inherit([value]);
    },
  };
}
