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
    '[mcp].server.{fastmcp,mcpserver}.server.{FastMCP,MCPServer}()',
    '[fastmcp].FastMCP()',
    '[fastmcp].server.FastMCP()',
  ),
  decorated('McpTool', '#McpServer.{tool,add_tool,prompt,resource}'),
  decorated('McpTool', '[fastmcp].tools.tool'),
  alias('McpTool', '[fastmcp].tools.{Tool,FunctionTool}.from_function(0|fn)'),
  alias(
    'PlainMcpServer',
    '[mcp].server.Server',
    '[mcp].server.lowlevel.Server',
    '[mcp].server.lowlevel.server.Server',
  ),
  alias('McpTool', '#PlainMcpServer().{call_tool,read_resource,get_prompt}()(0)'),
  handler('tool', '#McpTool'),
  source('tool', '#McpTool<*>'),
  handler('tool', '#PlainMcpServer(on_call_tool)'),
  record('tool', '#PlainMcpServer(on_call_tool)<1>.arguments'),
  alias('StarletteRequest', '#McpServer.custom_route()(0)<0>'),
);

const agents = rows(
  alias(
    'Toolkit',
    '[langchain|langchain_core].{tools,agents}',
    '[crewai|agno|autogen_core|pydantic_ai].tools',
    '[llama_index].core.tools',
    '[google].adk.tools',
    '[smolagents|strands|pydantic_ai]',
  ),
  decorated('AgentTool', '#Toolkit.tool'),
  decorated('AgentTool', '[agents].function_tool'),
  decorated('AgentTool', '[semantic_kernel].functions.kernel_function'),
  decorated('AgentTool', '[pydantic_ai].Agent().{tool,tool_plain}'),
  alias(
    'AgentTool',
    '#Toolkit.{Tool,StructuredTool,FunctionTool}(0|func)',
    '#Toolkit.{Tool,StructuredTool,FunctionTool}.{from_function,from_defaults}(0|func)',
    '#Toolkit.FunctionTool.from_defaults(fn)',
    '#Toolkit.{BaseTool,Tool}.__init_subclass__(0).{_run,_arun,forward}',
    '[pydantic_ai].Agent(tools).*',
    '[google].adk.agents.{Agent,LlmAgent}(tools).*',
    '[claude_agent_sdk].tool()(0)',
    '*.register_for_llm()(0)',
  ),
  handler('tool', '#AgentTool'),
  source('agent', '#AgentTool<*>'),
  alias('Injected', '[pydantic_ai].RunContext()', '[agents].RunContextWrapper()'),
);

const CONSUMER =
  '[channels].generic.websocket.{WebsocketConsumer,AsyncWebsocketConsumer,JsonWebsocketConsumer,AsyncJsonWebsocketConsumer}';

const sockets = rows(
  alias('FlaskSocket', '[flask_socketio].SocketIO()'),
  alias('FlaskEvent', '#FlaskSocket.on()(0)', '#FlaskSocket.on_event(1|handler)'),
  decorated('FlaskEvent', '#FlaskSocket.event'),
  handler('socket', '#FlaskEvent'),
  source('message', '#FlaskEvent<*>'),
  // These are given the id of the session first.
  decorated('SocketEvent', '[socketio].{Server,AsyncServer}().{on,event}'),
  alias('SocketEvent', '[socketio].{Server,AsyncServer}().on(1|handler)'),
  handler('socket', '#SocketEvent'),
  source('message', '#SocketEvent<1..>'),
  // The map tells an event among these from any other method.
  handler('socket', '[socketio|flask_socketio].{Namespace,AsyncNamespace}.__init_subclass__(0).*'),

  alias('FlaskEvent', `${CONSUMER}.__init_subclass__(0).{receive,receive_json}`),
  source('url', `${CONSUMER}().scope.query_string`),
  record('params', `${CONSUMER}().scope.url_route.kwargs`),
  source('message', '[tornado].websocket.WebSocketHandler.__init_subclass__(0).on_message<0>'),
  source('message', '[starlette].endpoints.WebSocketEndpoint.__init_subclass__(0).on_receive<1>'),
  alias('Websockets', '[websockets]', '[websockets].server', '[websockets].{asyncio,sync}.server'),
  handler('socket', '#Websockets.serve(0|handler)'),
  alias(
    'Connection',
    '#Websockets.serve(0|handler)<0>',
    '[aiohttp].web.WebSocketResponse()',
    '[flask_sock].Sock().route()(0)<0>',
    '[quart].websocket',
    '[socket].socket().accept().0',
    '[socketserver].{BaseRequestHandler,StreamRequestHandler}().request',
    '[asyncio].start_server(0|client_connected_cb)<0>',
    '[zmq].Context().socket()',
  ),
  source('message', '#Connection[]'),
  source(
    'message',
    '#Connection.{recv,recv_json,recv_string,recv_multipart,receive,receive_str,receive_json,read,readline,readexactly}()',
  ),
  source('message', '[socketserver].StreamRequestHandler().rfile'),
);

const lambda = rows(
  alias('LambdaEvent', '#LambdaHandler<0>'),
  signature(['event', 'LambdaEvent'], ['context|_context', 'LambdaContext']),
  record('query', '#LambdaEvent.{queryStringParameters,multiValueQueryStringParameters}'),
  record('params', '#LambdaEvent.pathParameters'),
  record('header', '#LambdaEvent.{headers,multiValueHeaders}'),
  source('url', '#LambdaEvent.{rawPath,rawQueryString}'),
  source('body', '#LambdaEvent.body'),
  // Whoever uploads to a bucket names the object.
  source('upload', '#LambdaEvent.Records.*.s3.object.key'),
);

const otherHosts = rows(
  alias('AzureRequest', '[azure].functions.HttpRequest()'),
  record('query', '#AzureRequest.{params,route_params}'),
  record('header', '#AzureRequest.headers'),
  record('body', '#AzureRequest.{get_json,get_body}()'),
  alias(
    'CloudFunction',
    '[functions_framework].http(0)',
    '[firebase_functions].https_fn.on_request()(0)',
  ),
  handler('http', '#CloudFunction'),
  alias('FlaskRequest', '#CloudFunction<0>'),
  handler('rpc', '[firebase_functions].https_fn.on_call()(0)'),
  record('procedure', '[firebase_functions].https_fn.on_call()(0)<0>.data'),
  alias(
    'GatewayRequest',
    '[chalice].{Chalice,Blueprint}().current_request',
    '[aws_lambda_powertools].event_handler.*().current_event',
  ),
  record('query', '#GatewayRequest.{query_params,query_string_parameters}'),
  record('body', '#GatewayRequest.{json_body,raw_body,body}'),
);

export const handlers = rows(jobs, graphql, tools, agents, sockets, lambda, otherHosts);
