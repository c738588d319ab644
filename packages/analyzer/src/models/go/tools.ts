import { alias, handler, record, rows, source } from '../rows.js';

const MCP_GO = '[github.com/mark3labs/mcp-go/mcp]';
const SERVER = '[github.com/mark3labs/mcp-go/server]';
const SDK = '[github.com/modelcontextprotocol/go-sdk/mcp]';
const EINO = 'github.com/cloudwego/eino';
const ANTHROPIC = 'github.com/anthropics/anthropic-sdk-go';

const mcp = rows(
  alias('McpServer', `${SERVER}.{NewMCPServer,MCPServer}()`, `${SDK}.{NewServer,Server}()`),
  alias(
    'McpTool',
    '#McpServer.{AddTool,AddPrompt,AddResourceTemplate}(1)',
    `${SERVER}.ServerTool().Handler=`,
    `${SDK}.AddTool(2)`,
    `${MCP_GO}.{NewTypedToolHandler,NewStructuredToolHandler}(0)`,
  ),
  handler('tool', '#McpTool'),
  record('tool', '#McpTool<2>'),
  alias(
    'McpRequest',
    `${MCP_GO}.{CallToolRequest,GetPromptRequest,ReadResourceRequest}()`,
    `${SDK}.{CallToolRequest,GetPromptRequest,ReadResourceRequest}()`,
  ),
  record('tool', '#McpRequest.Params.{Arguments,URI}'),
  record('tool', '#McpRequest.{GetArguments,GetRawArguments}()'),
  record('tool', '#McpRequest.BindArguments(0)'),
  source('tool', '#McpRequest.{GetString,RequireString,GetStringSlice,RequireStringSlice}()'),
  source('tool', `${MCP_GO}.{ParseString,ParseStringMap,ParseArgument}()`),
);

// A model fills the arguments of an agent's tool, and any text that it reads can steer it.
const agents = rows(
  // The clients of OpenAI and Ollama, LangChainGo and Eino all name them so.
  record('agent', '*.{Function,FunctionCall,FuncCall}.Arguments'),
  record('agent', `[${ANTHROPIC}].{ToolUseBlock,BetaToolUseBlock}().Input`),
  record('agent', '*.AsToolUse().Input'),
  alias(
    'AgentTool',
    `[${ANTHROPIC}/toolrunner].{NewBetaTool,NewBetaToolFromBytes,NewBetaToolFromJSONSchema}(last)`,
    `[${EINO}/components/tool/utils].{InferTool,InferStreamTool}(2)`,
    `[${EINO}/components/tool/utils].{NewTool,NewStreamTool}(1)`,
    `[${EINO}/compose].ToolsNodeConfig().Tools=.*.InvokableRun`,
    '[github.com/tmc/langchaingo/agents].{NewOneShotAgent,NewConversationalAgent,NewOpenAIFunctionsAgent,Initialize}(1).*.Call',
  ),
  handler('tool', '#AgentTool'),
  record('agent', '#AgentTool<1>'),
);

export const tools = rows(mcp, agents);
