import type {
  JSONSchema7,
  LanguageModelV3Content,
  LanguageModelV3FunctionTool,
  LanguageModelV3GenerateResult,
  LanguageModelV3Message,
  LanguageModelV3ToolCall,
  LanguageModelV3ToolResultPart,
} from '@ai-sdk/provider';
import type { Task, TaskFailure, TaskPrompt, TaskReply } from '@bug-hunter/contracts';
import { parseAnswer } from '../answer-json.js';
import { shown } from './faults.js';
import type { Line, Request } from './line.js';
import type { Provider } from './providers.js';

/** Where a request cannot carry both tools and a schema, the schema travels as this tool's. */
const ANSWER_TOOL = 'submit_answer';
const PROSE = /^\s*(?!```json)[^\s{]/;
const NO_MORE_TOOLS = 'No tool calls are left. Give your answer now.';

type Message = LanguageModelV3Message;
type AssistantPart = Extract<Message, { role: 'assistant' }>['content'][number];

/** One attempt at a task, in at most `maxToolCalls + 1` answered requests. */
export async function converse(
  line: Line,
  task: Task,
  prompt: TaskPrompt<string>,
  maxOutputTokens: number,
  signal: AbortSignal,
): Promise<TaskReply> {
  const { provider, model } = line.endpoint;
  const turns: Message[] = [];
  let callsLeft = prompt.tools.length > 0 ? prompt.maxToolCalls : 0;
  for (;;) {
    const open = callsLeft > 0 && line.takesTools;
    const request = { ...buildRequest(provider, prompt, turns, open), maxOutputTokens };
    const sent = await line.send(task, request, signal);
    if ('failure' in sent) {
      if (!open || provider.schemaWithTools || sent.failure.reason !== 'tools-unsupported') {
        return sent;
      }
      line.takesTools = false;
      continue;
    }
    const { content } = sent.result;
    const failure = unfinished(sent.result, model, maxOutputTokens);
    // More room would only buy more prose; the schema ends it.
    if (failure?.reason === 'cut-off' && !request.responseFormat && PROSE.test(textOf(content))) {
      callsLeft = 0;
      continue;
    }
    if (failure) return { failure };

    const calls = content.filter((part) => part.type === 'tool-call');
    const submitted = calls.find(({ toolName }) => toolName === ANSWER_TOOL);
    if (submitted) return readAnswer(submitted.input);
    if (open && calls.length > 0) {
      const results = calls.map((call, at) => toolResult(call, prompt, at < callsLeft));
      turns.push(said(content), { role: 'tool', content: results });
      callsLeft -= calls.length;
      continue;
    }
    const reply = readAnswer(textOf(content));
    if (request.responseFormat || resemblesAnswer(reply, prompt)) return reply;
    // Nothing held this text to the schema, so ask once more in a way that does.
    if (textOf(content).trim() !== '') turns.push(said(content));
    callsLeft = 0;
  }
}

function buildRequest(
  provider: Provider,
  prompt: TaskPrompt<string>,
  turns: readonly Message[],
  open: boolean,
): Omit<Request, 'maxOutputTokens'> {
  const { cacheMark, schemaWithTools } = provider;
  const schema = prompt.answerSchema as JSONSchema7;
  const responseFormat = { type: 'json', name: 'answer', schema } as const;
  const providerOptions = provider.callOptions?.(`${prompt.role}-${prompt.promptVersion}`);
  const tools = prompt.tools.map(functionTool);
  const system: Message = { role: 'system', content: prompt.system, providerOptions: cacheMark };
  const messages = [userText(prompt.user), ...turns];

  if (schemaWithTools) {
    // Writing to the cache costs extra, so the task is marked only when a later step can read it.
    const marked = messages.map((message, at) =>
      open && (at === 0 || at === turns.length)
        ? { ...message, providerOptions: cacheMark }
        : message,
    );
    const toolChoice = { type: open ? 'auto' : 'none' } as const;
    const offer = tools.length > 0 && { tools, toolChoice };
    return { prompt: [system, ...marked], responseFormat, providerOptions, ...offer };
  }
  if (open) {
    const description = 'Gives your final answer. Call it once, when you have read enough.';
    tools.push(functionTool({ name: ANSWER_TOOL, description, inputSchema: prompt.answerSchema }));
    return { prompt: [system, ...messages], tools, providerOptions };
  }
  // Some servers enforce a schema without showing it, and some refuse two user turns in a row.
  const ask = `Answer with one JSON object of this schema:\n${JSON.stringify(schema)}`;
  const closing =
    turns.length === 0 ? [userText(`${prompt.user}\n\n${ask}`)] : [...messages, userText(ask)];
  return { prompt: [system, ...closing], responseFormat, providerOptions };
}

function functionTool({
  name,
  description,
  inputSchema,
}: Omit<TaskPrompt['tools'][number], 'run'>): LanguageModelV3FunctionTool {
  return { type: 'function', name, description, inputSchema: inputSchema as JSONSchema7 };
}

function userText(text: string): Message {
  return { role: 'user', content: [{ type: 'text', text }] };
}

/** The metadata holds signatures of the reasoning, which a provider wants back unchanged. */
function said(content: readonly LanguageModelV3Content[]): Message {
  const parts = content.flatMap((part): AssistantPart[] => {
    const providerOptions = part.providerMetadata;
    if (part.type === 'reasoning' || (part.type === 'text' && part.text !== '')) {
      return [{ type: part.type, text: part.text, providerOptions }];
    }
    if (part.type !== 'tool-call') return [];
    const { type, toolCallId, toolName } = part;
    return [{ type, toolCallId, toolName, input: inputOf(part), providerOptions }];
  });
  return { role: 'assistant', content: parts };
}

function inputOf({ input }: LanguageModelV3ToolCall): unknown {
  const parsed = readAnswer(input);
  return 'answer' in parsed ? parsed.answer : {};
}

function toolResult(
  call: LanguageModelV3ToolCall,
  { tools }: TaskPrompt<string>,
  allowed: boolean,
): LanguageModelV3ToolResultPart {
  const { toolCallId, toolName } = call;
  const tool = tools.find(({ name }) => name === toolName);
  const unknown = `There is no such tool. Use one of: ${tools.map(({ name }) => name).join(', ')}.`;
  const value = allowed ? (tool?.run(inputOf(call)) ?? unknown) : NO_MORE_TOOLS;
  return { type: 'tool-result', toolCallId, toolName, output: { type: 'text', value } };
}

function textOf(content: readonly LanguageModelV3Content[]): string {
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

/** Such a reply is no answer, even when its text happens to parse. */
function unfinished(
  { finishReason: { unified, raw } }: LanguageModelV3GenerateResult,
  model: string,
  maxOutputTokens: number,
): TaskFailure | undefined {
  const why = shown(raw ?? unified);
  if (unified === 'content-filter') {
    return { reason: 'refused', detail: `${model} refused to answer (${why})` };
  }
  if (raw === 'model_context_window_exceeded') {
    const detail = `the task filled the context of ${model} (lower --max-source-tokens)`;
    return { reason: 'too-large', detail };
  }
  if (unified === 'length' || raw === 'pause_turn') {
    const detail = `the answer of ${model} was cut off (${why}), with room for ${maxOutputTokens} tokens (see --max-output-tokens)`;
    return { reason: 'cut-off', detail };
  }
  if (unified === 'error' || raw === 'schema_enforcement_failed') {
    return { reason: 'rejected', detail: `${model} gave no usable answer (${why})` };
  }
  return undefined;
}

/** A JSON object, bare or in one code fence, perhaps after reasoning that the server left in. */
function readAnswer(text: string): TaskReply {
  const body = text.replace(/^\s*<think>[^]*?<\/think>/, '').trim();
  const fences = body.startsWith('{') ? [] : body.split(/^```(?:json)?[ \t\r]*$/m);
  try {
    const answer = parseAnswer((fences.length === 3 ? fences[1] : undefined) ?? body);
    if (typeof answer === 'object' && answer !== null && !Array.isArray(answer)) return { answer };
  } catch {
    // The parser's message would quote the text, which is not ours, into the next prompt.
  }
  const detail = body === '' ? 'the answer is empty' : 'the answer is not one JSON object';
  return { failure: { reason: 'rejected', detail } };
}

/** Whether the rest of its shape is right is for the review to say. */
function resemblesAnswer(reply: TaskReply, { answerSchema }: TaskPrompt<string>): boolean {
  const { required = [] } = answerSchema as JSONSchema7;
  return 'answer' in reply && required.some((field) => field in (reply.answer as object));
}
