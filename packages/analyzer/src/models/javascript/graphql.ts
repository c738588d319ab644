import { alias, handler, record, rows, signature, source } from '../rows.js';
import { UNPARSED } from './nestjs.js';

const APOLLO =
  '[@apollo/server|apollo-server|apollo-server-express|apollo-server-lambda|apollo-server-micro|apollo-server-koa]';
const PARENT = 'parent|_parent|root|_root|obj|_obj|source|_source|_';

export const graphql = rows(
  alias(
    'GraphqlConfig',
    `${APOLLO}.{ApolloServer,makeExecutableSchema}(0)`,
    '[graphql-yoga].{createSchema,GraphQLServer}(0)',
    '[@graphql-tools/schema|graphql-tools].{makeExecutableSchema,addResolversToSchema}(0)',
    '[@apollo/subgraph].buildSubgraphSchema(0)',
    '[graphql-modules].createModule(0)',
    '#Fastify.register?(0=mercurius)(1)',
  ),
  ['#GraphqlConfig.resolvers.*.*', '[graphql].GraphQLObjectType(0).fields.*.resolve'].flatMap(
    (resolver) => [handler('graphql', resolver), record('graphql', `${resolver}<1>`)],
  ),
  record('graphql', '[graphql].GraphQLObjectType(0).fields().*.resolve<1>'),
  // Resolvers are often merged by a loader, which hides their registration.
  record('graphql', '#GraphqlArguments'),
  signature(
    [PARENT, 'GraphqlParent'],
    ['args|', 'GraphqlArguments'],
    ['context|ctx', 'GraphqlContext'],
  ),
  signature(['parent|_parent|root|_root', 'GraphqlParent'], ['args', 'GraphqlArguments']),

  handler('graphql', '[type-graphql].{Query,Mutation,Subscription}()(0)'),
  source('graphql', `[@nestjs/graphql|type-graphql].{Arg,Args}?(0)${UNPARSED}()()`),
  record('graphql', '[@nestjs/graphql|type-graphql].Args?(!0)()()'),
);
