import type { LanguageModelV3CallOptions } from '@ai-sdk/provider';
import type { CallRequest } from '@bug-hunter/contracts/internal';
import type { WireReply } from './exchange.js';
import type { Effort, Provider } from './providers.js';

/** The usual limits of models, from the largest down. */
const OUTPUT_LIMITS: readonly number[] = [32_000, 16_384, 8192, 4096];
const REFUSALS: readonly number[] = [400, 402, 413, 422, 501];
const NAMES_THE_ROOM =
  /max_?(completion_|output_?|new_)?tokens|output tokens|in the (completion|output)|tokens per min/i;
const WANTS_OTHER_FIELD =
  /use \W*max_completion_tokens|max_tokens\W+is (not |un)supported|unsupported parameter\W+max_tokens/i;

export type Room = Pick<CallRequest, 'maxOutputTokens' | 'leastOutputTokens'>;
export type Request = LanguageModelV3CallOptions & Room;

/** How a server wants to be asked. Servers do not publish it, so it is learnt from refusals. */
export interface Dialect {
  format: 'json_schema' | 'json_object' | 'none';
  limitField: 'max_tokens' | 'max_completion_tokens';
  /** Some servers need a model's reasoning back with a tool's result, and some refuse it. */
  takesReasoning: boolean;
  mostOutputTokens: number;
  effort: Effort | undefined;
}

export function usualDialect(effort: Effort | undefined): Dialect {
  return {
    ...{ format: 'json_schema', limitField: 'max_tokens' },
    ...{ takesReasoning: true, mostOutputTokens: Infinity, effort },
  };
}

export function inDialect(request: Request, dialect: Dialect, provider: Provider): Request {
  const { format, takesReasoning, mostOutputTokens, effort } = dialect;
  const prompt = request.prompt.map((message) =>
    takesReasoning || message.role !== 'assistant'
      ? message
      : { ...message, content: message.content.filter(({ type }) => type !== 'reasoning') },
  );
  const providerOptions = { ...request.providerOptions };
  for (const [name, options] of Object.entries(effort ? provider.effortOptions(effort) : {})) {
    providerOptions[name] = { ...providerOptions[name], ...options };
  }
  return {
    ...{ ...request, prompt, providerOptions },
    responseFormat: format === 'none' ? undefined : request.responseFormat,
    maxOutputTokens: Math.min(request.maxOutputTokens, mostOutputTokens),
  };
}

/** What to try after this reply. Each change gives something up, so the tries come to an end. */
export function nextToTry(
  { status, body }: WireReply,
  { prompt, responseFormat, maxOutputTokens }: Request,
  { format, limitField, effort }: Dialect,
  provider: Provider,
): Partial<Dialect> | undefined {
  if (!REFUSALS.includes(status)) return undefined;
  if (provider.host === undefined) {
    const reasoned = prompt.some(
      ({ role, content }) =>
        role === 'assistant' && content.some(({ type }) => type === 'reasoning'),
    );
    if (reasoned && body.includes('reasoning_content')) return { takesReasoning: false };
    if (limitField === 'max_tokens' && WANTS_OTHER_FIELD.test(body)) {
      return { limitField: 'max_completion_tokens' };
    }
    if (
      responseFormat &&
      /response.format|json.(schema|object|mode)|structured.output/i.test(body)
    ) {
      return { format: format === 'json_schema' ? 'json_object' : 'none' };
    }
  }
  if (effort && /effort|thinking/i.test(body)) return { effort: undefined };
  const mostOutputTokens = OUTPUT_LIMITS.find((limit) => limit < maxOutputTokens);
  return mostOutputTokens && NAMES_THE_ROOM.test(body) ? { mostOutputTokens } : undefined;
}
