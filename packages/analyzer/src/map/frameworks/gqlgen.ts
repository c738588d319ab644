import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { NULL, type Call, type Thing, type Value } from '../../evaluate/values.js';
import { coreOf, each, type Application, type Framework, type Method } from '../framework.js';
import { GraphqlFields } from '../graphql-fields.js';
import { links } from '../links.js';
import { Styles } from '../router.js';
import { fill, operationsOf, plainName, servicesOf, typeNameOf } from '../services.js';
import type { Operation } from '../services.js';
import { Directives } from './gqlgen-directives.js';
import { schemasIn } from './graphql-schema.js';

const INTERCEPTS = ['InterceptOperation', 'InterceptRootField', 'InterceptField'];

/** gqlgen, whose root has a method for each type with resolvers, as in `Query() QueryResolver`. */
export function gqlgen(app: Application): Framework {
  const { m } = app;
  const { program, r } = m;
  const schemas = memoized(() => schemasIn(app.files));
  const directives = new Directives(app);

  /** A conversion keeps the value, so only its type shows whose methods are meant. */
  function resolversOf({ value }: Operation): Thing[] {
    const results = program.returns(value.node).map((at) => program.origin(at));
    const converted = results
      .flatMap((at) => r.calls.targets.get(at))
      .flatMap(({ fn }) => (r.types.isType(fn) ? program.operand(fn, 0) : []));
    if (converted.length > 0) return servicesOf(app, undefined, () => converted);
    return servicesOf(app, m.apply(value, []), () => results.flatMap((at) => r.types.typesOf(at)));
  }

  /** `generated` is the package that declares an interface for each type, if it is in the repository. */
  function addResolvers(
    fields: GraphqlFields,
    getter: Operation,
    generated: number,
    site: number,
  ): void {
    const type = getter.name;
    const [asked] = program
      .named(Op.Function, program.intern(`${type}Resolver`))
      .filter((fn) => program.moduleOf(fn).exports === generated)
      .map((fn) => program.operand(fn, 0))
      .filter((one) => r.types.isInterface(one));
    const declared = fields.schema.get(plainName(type));
    const isRoot = fields.roots.includes(type);
    if (getter.parameters.length > 0 || !(isRoot || declared || asked !== undefined)) return;
    for (const operation of resolversOf(getter).flatMap((one) => operationsOf(app, one))) {
      const { name, parameters } = operation;
      const field = fields.declared(type, name);
      const isField =
        asked === undefined
          ? field !== undefined || !declared
          : r.interfaces.requirements(asked).has(program.intern(name));
      if (!isField || typeNameOf(app, parameters[0] ?? NONE) !== 'Context') continue;
      // The resolver of any other type is given the object first. Federation's entities have none.
      for (const at of parameters.slice(isRoot || type === 'Entity' ? 1 : 2))
        fill(app, at, 'GraphqlArgument');
      fields.add(type, operation, directives.of(fields.schema, type, field, site));
    }
  }

  /** The types that look like a root, for one that a container makes. */
  const roots = memoized((): number[] =>
    [...r.types.members()].flatMap(([type, members]) => {
      const fn = program.operand(members.get(program.intern('Query')) ?? NONE, 1);
      const types = program.returns(fn).flatMap((at) => program.annotationsOf(program.origin(at)));
      return types.some((at) => /queryResolver$/i.test(program.text(at))) ? type : [];
    }),
  );

  function execute({ callee, values: [config = NULL], site }: Call): Value | undefined {
    const { path, exports } = program.moduleOf(callee.is === 'function' ? callee.node : site);
    const fields = new GraphqlFields(app, schemas()(path), site);
    for (const root of servicesOf(app, m.member(config, 'Resolvers'), roots))
      for (const getter of operationsOf(app, root)) addResolvers(fields, getter, exports, site);
    return fields.server;
  }

  const around: Method = (router, { values, site }) =>
    void router.hooks.push(...links(app, values, Styles.pair, site));

  return {
    packages: /^github\.com\/99designs\/gqlgen\//,
    seeds: /^NewExecutableSchema$/,
    routers: {
      GraphqlServer: {
        ...each('AroundOperations AroundRootFields AroundFields', () => around),
        Use(router, call) {
          const values = INTERCEPTS.map((name) => m.member(call.values[0] ?? NULL, name));
          return around(router, { ...call, values: values.filter(coreOf) });
        },
      },
    },
    calls: each(
      'New NewDefaultServer GraphQL',
      () =>
        ({ values: [first] }) =>
          m.libraries.isA(first, 'GraphqlServer') ? first : undefined,
    ),
    generated: (call) => (call.callee.label === 'NewExecutableSchema' ? execute(call) : undefined),
  };
}
