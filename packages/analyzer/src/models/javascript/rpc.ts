import { alias, handler, mark, record, rows, source } from '../rows.js';

// A builder is exported, extended and wrapped so often that the method's name is the better clue.
const procedures = rows(
  mark('exchange', '#ProcedureHandler<0>'),
  alias('Procedure', '*.input()', '#Procedure.{use,output,meta,errors,route,concat}()'),
  alias('ProcedureHandler', '#Procedure.{query,mutation,subscription,handler}(0)'),
  handler('rpc', '#ProcedureHandler'),
  source('procedure', '#ProcedureHandler<0>.input'),
);

const actions = rows(
  { type: 'directive', text: 'use server', name: 'ServerAction' },
  handler('action', '#ServerAction'),
  [0, 1, 2, 3, 4].map((at) => source('action', `#ServerAction<${at}>`)),

  alias(
    'ActionClient',
    '[next-safe-action].createSafeActionClient()',
    '#ActionClient.{use,schema,inputSchema,outputSchema,metadata,bindArgsSchemas}()',
  ),
  source('action', '#ActionClient.{action,stateAction}(0)<0>.{parsedInput,clientInput}'),

  alias(
    'ServerFunction',
    '[@tanstack/react-start|@tanstack/solid-start|@tanstack/start].createServerFn()',
    '#ServerFunction.{middleware,validator,inputValidator}()',
  ),
  source('action', '#ServerFunction.handler(0)<0>.data'),
);

const tools = rows(
  alias(
    'McpServer',
    '[@modelcontextprotocol/sdk/server/mcp|@modelcontextprotocol/server].McpServer()',
    '[mcp-handler|@vercel/mcp-adapter].createMcpHandler(0)<0>',
  ),
  alias(
    'McpTool',
    '#McpServer.{tool,prompt,registerPrompt}(last)',
    '*.registerTool?(2)(last)',
    '[fastmcp].FastMCP().addTool(0).execute',
  ),
  // A server that is passed around without a type still registers a name, a schema and a handler.
  alias('McpTool', '*.tool?(2)(last)'),
  alias('McpTool', '[fastmcp].FastMCP().{addPrompt,addResourceTemplate}(0).load'),
  handler('tool', '#McpTool'),
  source('tool', '#McpTool<0>'),
  source('tool', '#McpServer.{resource,registerResource}(last)<1>'),
  alias(
    'McpRequest',
    '*.setRequestHandler?(0=CallToolRequestSchema|GetPromptRequestSchema|ReadResourceRequestSchema|tools/call)(1)<0>',
    '[@modelcontextprotocol/sdk/types].{CallToolRequest,ReadResourceRequest}()',
  ),
  source('tool', '#McpRequest.params.{arguments,uri}'),
);

// A model fills the arguments of an agent's tool, and any text that it reads can steer it.
const agents = rows(
  alias(
    'AgentTool',
    '[ai|@openai/agents].tool(0).execute',
    '[ai].dynamicTool(0).execute',
    '[ai].{generateText,streamText}(0).tools.*.execute',
    '[@langchain/core/tools|langchain/tools|langchain].tool(0)',
    '[@langchain/core/tools|langchain/tools].{DynamicTool,DynamicStructuredTool}(0).func',
    '[@mastra/core/tools|@mastra/core].createTool(0).execute',
    '[@anthropic-ai/claude-agent-sdk].tool(3)',
  ),
  handler('tool', '#AgentTool'),
  source('agent', '#AgentTool<0>'),
);

// The map hands these their types, from a contract or from an OpenAPI document.
const contracts = rows(
  record('body', '#ContractHandler<0>.body'),
  record('query', '#ContractHandler<0>.query'),
  record('params', '#ContractHandler<0>.params'),
  record('header', '#ContractHandler<0>.headers'),
  alias('OperationRequest', '#OperationHandler<0>.request'),
  record('body', '#OperationRequest.{requestBody,body}'),
  record('query', '#OperationRequest.query'),
  record('params', '#OperationRequest.params'),
);

export const rpc = rows(procedures, contracts, actions, tools, agents);
