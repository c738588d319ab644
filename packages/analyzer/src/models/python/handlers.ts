import { alias, handler, record, rows, signature, source } from '../rows.js';
import type { ModelRow } from '../schema.js';

/** What a decorator is given, whether it is called first or not. */
function decorated(name: string, decorator: string): ModelRow[] {
  return alias(name, `${decorator}(0)`, `${decorator}()(0)`);
}

// What a job is given is what the application has queued, so it is no input by itself.
const jobs = rows(
  decorated('Job', '[celery].shared_task'),
  decorated('Job', '[celery].Celery().task'),
  decorated('Job', '[dramatiq].actor'),
  alias('Job', '[rq].decorators.job()(0)', '[rq].Queue().enqueue(0|f)'),
  handler('job', '#Job'),
);

const graphql = rows(
  // The map tells a resolver among these from any other method.
  handler('graphql', '[graphene].{ObjectType,Mutation}.__init_subclass__(0).*'),
  source('graphql', '#GraphqlResolver<1..>'),
  decorated('StrawberryResolver', '[strawberry].{field,mutation,subscription}'),
  handler('graphql', '#StrawberryResolver'),
  source('graphql', '#StrawberryResolver<*>'),
  alias('Injected', '[strawberry].Info()', '[mcp].server.{fastmcp,mcpserver}.Context()'),
  alias('AriadneType', '[ariadne].{QueryType,MutationType,ObjectType,SubscriptionType}()'),
  alias('AriadneResolver', '#AriadneType.field()(0)', '#AriadneType.set_field(1|resolver)'),
  handler('graphql', '#AriadneResolver'),
  source('graphql', '#AriadneResolver<2..>'),
);

const tools = rows(
  alias(
    'McpServer',
    '[mcp].server.{FastMCP,MCPServer}()',
    '[mcp].server.{fastmcp,mcpserver}.{FastMCP,MCPServer}()',
    '[fastmcp].FastMCP()',
  ),
  decorated('McpTool', '#McpServer.{tool,add_tool,prompt,resource}'),
  alias('McpTool', '[mcp].server.Server().call_tool()(0)'),
  handler('tool', '#McpTool'),
  source('tool', '#McpTool<*>'),
);

const sockets = rows(
  alias('FlaskSocket', '[flask_socketio].SocketIO()'),
  alias('FlaskEvent', '#FlaskSocket.on()(0)', '#FlaskSocket.on_event(1|handler)'),
  decorated('FlaskEvent', '#FlaskSocket.event'),
  handler('socket', '#FlaskEvent'),
  source('message', '#FlaskEvent<*>'),
  // These are given the id of the session first.
  decorated('SocketEvent', '[socketio].{Server,AsyncServer}().{on,event}'),
  handler('socket', '#SocketEvent'),
  source('message', '#SocketEvent<1..>'),
);

const lambda = rows(
  alias('LambdaEvent', '#LambdaHandler<0>'),
  signature(['event', 'LambdaEvent'], ['context|_context', 'LambdaContext']),
  record('query', '#LambdaEvent.{queryStringParameters,multiValueQueryStringParameters}'),
  record('params', '#LambdaEvent.pathParameters'),
  record('header', '#LambdaEvent.headers'),
  source('body', '#LambdaEvent.body'),
);

export const handlers = rows(jobs, graphql, tools, sockets, lambda);
