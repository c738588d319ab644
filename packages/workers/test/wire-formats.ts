/** What a model says in one reply, whatever the wire format. */
export interface Turn {
  text?: string;
  calls?: { name: string; input: unknown }[];
  end?: 'cut-off' | 'refusal';
}

export interface HttpReply {
  status: number;
  body: unknown;
  headers?: Record<string, string>;
}

export interface WireFormat {
  model: string;
  path: string;
  keyVariable: string;
  keyHeader: string;
  /** Bills 1000 input tokens, 600 of them from the cache, and 50 output tokens. */
  reply(turn: Turn): unknown;
  errors: Record<'rateLimit' | 'overload' | 'quota' | 'tooLarge' | 'noModel', HttpReply> & {
    badKey(key: string): HttpReply;
  };
}

/** Stands for the signed reasoning that a provider wants back with a tool's result. */
export const SIGNATURE = 'c2lnbmVkLXJlYXNvbmluZw';

const IN_TWO_SECONDS = { 'retry-after': '2' };

function anthropicError(status: number, type: string, message: string): HttpReply {
  return { status, body: { type: 'error', error: { type, message } } };
}

function openaiError(status: number, code: string, message: string): HttpReply {
  return { status, body: { error: { message, type: code, param: null, code } } };
}

function googleError(
  code: number,
  status: string,
  message: string,
  ...details: object[]
): HttpReply {
  return { status: code, body: { error: { code, message, status, details } } };
}

function googleQuota(quotaId: string): HttpReply {
  const message = 'You exceeded your current quota, please check your plan and billing details.';
  return googleError(
    429,
    'RESOURCE_EXHAUSTED',
    message,
    { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] },
    { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '2s' },
  );
}

const OPENAI_ERRORS: WireFormat['errors'] = {
  rateLimit: { ...openaiError(429, 'rate_limit_exceeded', 'Slow down.'), headers: IN_TWO_SECONDS },
  overload: openaiError(503, 'server_error', 'Overloaded.'),
  quota: openaiError(429, 'insufficient_quota', 'No quota is left.'),
  tooLarge: openaiError(400, 'context_length_exceeded', 'Too long.'),
  noModel: openaiError(404, 'model_not_found', 'No such model.'),
  badKey: (key) => openaiError(401, 'invalid_api_key', `Wrong key: ${key.slice(0, 12)}***`),
};

export const ANTHROPIC: WireFormat = {
  model: 'anthropic/claude-sonnet-5-5',
  path: '/v1/messages',
  keyVariable: 'ANTHROPIC_API_KEY',
  keyHeader: 'x-api-key',
  reply: ({ text, calls, end }) => ({
    ...{ id: 'msg_1', type: 'message', role: 'assistant', model: 'claude-sonnet-5-5' },
    content: calls
      ? [
          { type: 'thinking', thinking: 'I should look.', signature: SIGNATURE },
          ...calls.map((call, at) => ({ type: 'tool_use', id: `toolu_${at}`, ...call })),
        ]
      : [{ type: 'text', text }],
    stop_reason: end === 'cut-off' ? 'max_tokens' : (end ?? (calls ? 'tool_use' : 'end_turn')),
    usage: {
      ...{ input_tokens: 300, output_tokens: 50 },
      ...{ cache_creation_input_tokens: 100, cache_read_input_tokens: 600 },
    },
  }),
  errors: {
    rateLimit: { ...anthropicError(429, 'rate_limit_error', 'Slow.'), headers: IN_TWO_SECONDS },
    overload: anthropicError(529, 'overloaded_error', 'Overloaded'),
    quota: anthropicError(400, 'invalid_request_error', 'Your credit balance is too low.'),
    tooLarge: anthropicError(400, 'invalid_request_error', 'prompt is too long: 9 > 8 maximum'),
    noModel: anthropicError(404, 'not_found_error', 'model: x'),
    badKey: () => anthropicError(401, 'authentication_error', 'invalid x-api-key'),
  },
};

export const OPENAI: WireFormat = {
  model: 'openai/gpt-5',
  path: '/v1/responses',
  keyVariable: 'OPENAI_API_KEY',
  keyHeader: 'authorization',
  reply({ text, calls, end }) {
    const part =
      end === 'refusal'
        ? { type: 'refusal', refusal: text }
        : { type: 'output_text', text, annotations: [] };
    const called = calls?.map(({ name, input }, at) => ({
      ...{ type: 'function_call', id: `fc_${at}`, call_id: `call_${at}` },
      ...{ name, arguments: JSON.stringify(input) },
    }));
    return {
      ...{ id: 'resp_1', object: 'response', created_at: 1, model: 'gpt-5' },
      incomplete_details: end === 'cut-off' ? { reason: 'max_output_tokens' } : null,
      output: [
        { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: SIGNATURE },
        ...(called ?? [{ type: 'message', id: 'msg_1', role: 'assistant', content: [part] }]),
      ],
      usage: {
        ...{ input_tokens: 1000, input_tokens_details: { cached_tokens: 600 } },
        ...{ output_tokens: 50, output_tokens_details: { reasoning_tokens: 20 } },
      },
    };
  },
  errors: OPENAI_ERRORS,
};

export const GOOGLE: WireFormat = {
  model: 'google/gemini-2.5-pro',
  path: '/v1/models/gemini-2.5-pro:generateContent',
  keyVariable: 'GEMINI_API_KEY',
  keyHeader: 'x-goog-api-key',
  reply({ text, calls, end }) {
    const parts = calls?.map(({ name, input: args }) => ({
      functionCall: { name, args },
      thoughtSignature: SIGNATURE,
    })) ?? [{ text }];
    const finishReason = end === undefined ? 'STOP' : end === 'cut-off' ? 'MAX_TOKENS' : 'SAFETY';
    return {
      candidates: [{ content: { role: 'model', parts }, finishReason }],
      usageMetadata: {
        ...{ promptTokenCount: 1000, cachedContentTokenCount: 600 },
        ...{ candidatesTokenCount: 30, thoughtsTokenCount: 20, totalTokenCount: 1050 },
      },
    };
  },
  errors: {
    rateLimit: googleQuota('GenerateRequestsPerMinutePerProjectPerModel'),
    overload: googleError(503, 'UNAVAILABLE', 'The model is overloaded.'),
    quota: googleQuota('GenerateRequestsPerDayPerProjectPerModel'),
    tooLarge: googleError(400, 'INVALID_ARGUMENT', 'It exceeds the maximum number of tokens.'),
    noModel: googleError(404, 'NOT_FOUND', 'No such model.'),
    badKey: () => googleError(400, 'INVALID_ARGUMENT', 'Bad key.', { reason: 'API_KEY_INVALID' }),
  },
};

export const COMPATIBLE: WireFormat = {
  model: 'openai-compatible/team/coder:7b',
  path: '/v1/chat/completions',
  keyVariable: 'OPENAI_COMPATIBLE_API_KEY',
  keyHeader: 'authorization',
  reply({ text = null, calls, end }) {
    const tool_calls = calls?.map(({ name, input }, at) => ({
      ...{ id: `call_${at}`, type: 'function' },
      function: { name, arguments: JSON.stringify(input) },
    }));
    const cut = end && { 'cut-off': 'length', refusal: 'content_filter' }[end];
    const message = { role: 'assistant', content: text, tool_calls };
    return {
      ...{ id: 'chatcmpl-1', object: 'chat.completion', created: 1, model: 'coder' },
      choices: [{ index: 0, message, finish_reason: cut ?? (calls ? 'tool_calls' : 'stop') }],
      usage: {
        ...{ prompt_tokens: 1000, completion_tokens: 50, total_tokens: 1050 },
        prompt_tokens_details: { cached_tokens: 600 },
      },
    };
  },
  errors: OPENAI_ERRORS,
};

export const FORMATS: readonly WireFormat[] = [ANTHROPIC, OPENAI, GOOGLE, COMPATIBLE];
