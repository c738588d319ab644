import type {
  JSONSchema7,
  LanguageModelV3Content,
  LanguageModelV3FunctionTool,
  LanguageModelV3Message,
  LanguageModelV3ToolCall,
  LanguageModelV3ToolResultPart,
} from '@ai-sdk/provider';
import type { Task, TaskPrompt, TaskReply } from '@bug-hunter/contracts/internal';
import { readAnswer, resemblesAnswer, textOf, unfinished } from './answers.js';
import type { Reading } from './context-watch.js';
import type { Request, Room } from './dialect.js';
import type { Line } from './line.js';
import type { Provider } from './providers.js';
import type { ToolOffer } from './tool-use.js';

/** Where a request cannot carry both tools and a schema, the schema travels as this tool's. */
const ANSWER_TOOL = 'submit_answer';
const PROSE = /^\s*(?!```json)[^\s{]/;
const NO_MORE_TOOLS = 'No tool calls are left. Give your answer now.';

type Message = LanguageModelV3Message;
type AssistantPart = Extract<Message, { role: 'assistant' }>['content'][number];

/** One attempt at a task, in at most `maxToolCalls + 1` steps. */
export async function converse(
  line: Line,
  task: Task,
  prompt: TaskPrompt<string>,
  room: Room,
  signal: AbortSignal,
): Promise<TaskReply> {
  const { provider, model } = line.endpoint;
  const turns: Message[] = [];
  let callsLeft = prompt.tools.length > 0 ? prompt.maxToolCalls : 0;
  let before: Reading | undefined;
  for (;;) {
    const offer = callsLeft > 0 ? line.tools.offer : 'none';
    const open = offer !== 'none';
    const request = { ...buildRequest(provider, prompt, turns, offer), ...room };
    const sent = await line.send(task, request, before, signal);
    const failure =
      'failure' in sent ? sent.failure : unfinished(sent.result, model, sent.maxOutputTokens);
    const content = 'failure' in sent ? [] : sent.result.content;
    if ('result' in sent) before = sent.reading;
    if (failure) {
      if (request.responseFormat) return { failure };
      // More room would only buy more prose; the schema ends it.
      const rambles = failure.reason === 'cut-off' && PROSE.test(textOf(content));
      if (!rambles && !line.tools.learn(failure, offer)) return { failure };
      callsLeft = 0;
      continue;
    }

    const calls = content.filter((part) => part.type === 'tool-call');
    const submitted = calls.find(({ toolName }) => toolName === ANSWER_TOOL);
    if (open && !submitted && calls.length > 0) {
      line.tools.worked();
      const results = calls.map((call, at) => toolResult(call, prompt, at < callsLeft));
      turns.push(said(content), { role: 'tool', content: results });
      callsLeft -= calls.length;
      continue;
    }
    const reply = readAnswer(submitted?.input ?? textOf(content));
    if (request.responseFormat) return reply;
    if (submitted ? 'answer' in reply : resemblesAnswer(reply, prompt)) return reply;
    // Nothing held this reply to the schema, so ask once more in a way that does.
    if (!submitted && textOf(content).trim() !== '') turns.push(said(content));
    callsLeft = 0;
  }
}

function buildRequest(
  provider: Provider,
  prompt: TaskPrompt<string>,
  turns: readonly Message[],
  offer: ToolOffer,
): Omit<Request, 'maxOutputTokens'> {
  const { cacheMark, schemaWithTools } = provider;
  const open = offer !== 'none';
  const schema = prompt.answerSchema as JSONSchema7;
  const responseFormat = { type: 'json', name: 'answer', schema } as const;
  const providerOptions = provider.callOptions?.(`${prompt.role}-${prompt.promptVersion}`);
  const tools = prompt.tools.map(functionTool);
  const system: Message = { role: 'system', content: prompt.system, providerOptions: cacheMark };
  const task = taskOf(prompt, provider);
  const messages = [task, ...turns];

  if (schemaWithTools) {
    // Writing to the cache costs extra, so the task is marked only when a later step can read it.
    const marked = messages.map((message, at) =>
      open && (at === 0 || at === turns.length)
        ? { ...message, providerOptions: cacheMark }
        : message,
    );
    const toolChoice = { type: open ? 'auto' : 'none' } as const;
    const offered = tools.length > 0 && { tools, toolChoice };
    return { prompt: [system, ...marked], responseFormat, providerOptions, ...offered };
  }
  if (offer === 'all') {
    const description = 'Gives your final answer. Call it once, when you have read enough.';
    tools.push(functionTool({ name: ANSWER_TOOL, description, inputSchema: prompt.answerSchema }));
    return { prompt: [system, ...messages], tools, providerOptions };
  }
  // Some servers enforce a schema without showing it.
  const ask = `Answer with one JSON object of this schema:\n${JSON.stringify(schema)}`;
  if (open) return { prompt: [system, ...ending([task], ask), ...turns], tools, providerOptions };
  return { prompt: [system, ...ending(messages, ask)], responseFormat, providerOptions };
}

/** Some servers refuse a user turn after another, or after a tool's result, so it joins that one. */
function ending(messages: readonly Message[], ask: string): Message[] {
  const [earlier, last] = [messages.slice(0, -1), messages.at(-1)];
  const part = last?.content.at(-1);
  if (typeof part === 'object' && last?.role === 'user' && part.type === 'text') {
    return [...earlier, userText(`${part.text}\n\n${ask}`)];
  }
  if (typeof part === 'object' && last?.role === 'tool' && part.type === 'tool-result') {
    const result = part.output.type === 'text' ? part.output.value : '';
    const output = { type: 'text', value: `${result}\n\n${ask}` } as const;
    return [...earlier, { ...last, content: [...last.content.slice(0, -1), { ...part, output }] }];
  }
  return [...messages, userText(ask)];
}

function functionTool({
  name,
  description,
  inputSchema,
}: Omit<TaskPrompt['tools'][number], 'run'>): LanguageModelV3FunctionTool {
  return { type: 'function', name, description, inputSchema: inputSchema as JSONSchema7 };
}

/** Where caching must be asked for, the brief is a part of its own, with a mark at its end. */
function taskOf({ user, briefLength }: TaskPrompt<string>, { cacheMark }: Provider): Message {
  if (!briefLength || !cacheMark) return userText(user);
  return {
    role: 'user',
    content: [
      { type: 'text', text: user.slice(0, briefLength), providerOptions: cacheMark },
      { type: 'text', text: user.slice(briefLength) },
    ],
  };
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
