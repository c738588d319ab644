import { memoized } from '@bug-hunter/contracts/internal';
import {
  NULL,
  isThing,
  stringOf,
  type Call,
  type Thing,
  type Value,
} from '../../evaluate/values.js';
import { each, type Application, type Framework } from '../framework.js';
import { GraphqlFields } from '../graphql-fields.js';
import { fill, operationsOf, plainName, servicesOf, typeNameOf } from '../services.js';
import type { Operation } from '../services.js';
import { readSchema, schemasIn } from './graphql-schema.js';

const MAX_TYPES = 500;

/** graph-gophers/graphql-go. The root's methods are its fields, and give the resolvers below. */
export function graphGophers(app: Application): Framework {
  const { m } = app;
  const { program, r } = m;
  const schemas = memoized(() => schemasIn(app.files));

  /** The resolvers that a method gives, alone or in a list. */
  const givenBy = ({ value }: Operation): Thing[] =>
    servicesOf(app, undefined, () =>
      program
        .returns(value.node)
        .flatMap((at) => [at, ...r.pointsTo.tokens(at).map((list) => program.operand(list, 0))])
        .flatMap((at) => (at < 0 ? [] : r.types.typesOf(at))),
    );

  function parse({ callee, values, site }: Call): Value | undefined {
    const text = stringOf(values[0]);
    const schema = text ? readSchema([text]) : schemas()(program.moduleOf(site).path);
    const fields = new GraphqlFields(app, schema, site);
    const roots = servicesOf(app, values[1], () => r.types.typesOf(program.argument(site, 1)));
    const open = new Map(roots.map((service) => [service.label, { service, types: fields.roots }]));
    for (const { service, types } of open.values()) {
      const [first = ''] = types;
      for (const operation of operationsOf(app, service)) {
        const { name, parameters } = operation;
        const isRoot = fields.roots.includes(name);
        const isKnown = types.some((type) => schema.has(plainName(type)));
        const type = isKnown ? types.find((one) => fields.declared(one, name)) : first;
        if (type === undefined && !isRoot) continue;
        for (const below of open.size < MAX_TYPES ? givenBy(operation) : []) {
          const gives = isRoot ? name : fields.declared(type ?? '', name)?.type;
          const types = [gives ?? below.label.replace(/Resolver$/, '')];
          if (!open.has(below.label)) open.set(below.label, { service: below, types });
        }
        const input = parameters.find((at) => typeNameOf(app, at) !== 'Context');
        // A plain getter below the roots takes no input.
        if (type === undefined || isRoot || (input === undefined && !fields.roots.includes(type)))
          continue;
        fill(app, input, 'GraphqlArguments');
        fields.add(type, operation);
      }
    }
    m.later = callee.label === 'ParseSchema' ? [NULL] : undefined;
    return fields.server;
  }

  return {
    packages: /^github\.com\/graph-gophers\/graphql-go$/,
    seeds: /^(?:Must)?ParseSchema$/,
    calls: each('ParseSchema MustParseSchema', () => parse),
    // `relay.Handler{Schema: schema}` serves the schema.
    stored(base, name, value) {
      if (name === 'Schema' && isThing(value) && m.libraries.isA(value, 'GraphqlServer'))
        base.inherit([value]);
    },
  };
}
