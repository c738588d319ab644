import type {
  JSONSchema7,
  LanguageModelV3Content,
  LanguageModelV3GenerateResult,
} from '@ai-sdk/provider';
import type { TaskFailure, TaskPrompt, TaskReply } from '@bug-hunter/contracts/internal';
import { parseAnswer } from '../answer-json.js';
import { shown } from './faults.js';

/** Without the commentary that OpenAI's models may give before their answer. */
export function textOf(content: readonly LanguageModelV3Content[]): string {
  return content
    .filter((part) => part.providerMetadata?.['openai']?.['phase'] !== 'commentary')
    .map((part) => (part.type === 'text' ? part.text : ''))
    .join('');
}

/** Such a reply is no answer, even when its text happens to parse. */
export function unfinished(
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
  if (/malformed_function_call|unexpected_tool_call/i.test(why)) {
    return { reason: 'malformed-call', detail: `${model} wrote a broken tool call (${why})` };
  }
  if (unified === 'error' || raw === 'error' || raw === 'schema_enforcement_failed') {
    return { reason: 'rejected', detail: `${model} gave no usable answer (${why})` };
  }
  return undefined;
}

/** A JSON object, bare or in one code fence, perhaps after reasoning that the server left in. */
export function readAnswer(text: string): TaskReply {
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
export function resemblesAnswer(reply: TaskReply, { answerSchema }: TaskPrompt<string>): boolean {
  const { required = [] } = answerSchema as JSONSchema7;
  return 'answer' in reply && required.some((field) => field in (reply.answer as object));
}
