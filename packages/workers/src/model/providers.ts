import type { LanguageModelV3, SharedV3ProviderOptions } from '@ai-sdk/provider';
import type { Dialect } from './dialect.js';

/** The levels that every provider knows. */
export const EFFORTS = ['low', 'medium', 'high'] as const;
export type Effort = (typeof EFFORTS)[number];

/** Each is always given, so that the SDK never looks in the environment itself. */
export interface ClientSettings {
  baseURL: string;
  apiKey: string | undefined;
  fetch: typeof globalThis.fetch;
}

export interface Provider {
  /** Absent when the user must name the server. */
  host?: { url: string; usualVariable: string };
  /** The first one that is set counts. A provider with a `host` needs one. */
  keyVariables: readonly [string, ...string[]];
  /** Whether one request may both offer tools and prescribe the answer's schema. */
  schemaWithTools: boolean;
  /** Marks a message as the end of a prefix to cache, where caching is not automatic. */
  cacheMark?: SharedV3ProviderOptions;
  callOptions?(cacheKey: string): SharedV3ProviderOptions;
  effortOptions(effort: Effort): SharedV3ProviderOptions;
  client(name: string, settings: ClientSettings, dialect: Dialect): Promise<LanguageModelV3>;
}

export const OWN_SERVER = 'openai-compatible';

export const PROVIDERS: ReadonlyMap<string, Provider> = new Map<string, Provider>([
  [
    'anthropic',
    {
      host: { url: 'https://api.anthropic.com/v1', usualVariable: 'ANTHROPIC_BASE_URL' },
      keyVariables: ['ANTHROPIC_API_KEY'],
      schemaWithTools: true,
      cacheMark: { anthropic: { cacheControl: { type: 'ephemeral' } } },
      effortOptions: (effort) => ({ anthropic: { effort } }),
      client: async (name, settings) =>
        (await import('@ai-sdk/anthropic')).createAnthropic(settings)(name),
    },
  ],
  [
    'openai',
    {
      host: { url: 'https://api.openai.com/v1', usualVariable: 'OPENAI_BASE_URL' },
      keyVariables: ['OPENAI_API_KEY'],
      schemaWithTools: true,
      callOptions: (promptCacheKey) => ({ openai: { store: false, promptCacheKey } }),
      effortOptions: (reasoningEffort) => ({ openai: { reasoningEffort } }),
      client: async (name, settings) =>
        (await import('@ai-sdk/openai')).createOpenAI(settings).responses(name),
    },
  ],
  [
    'google',
    {
      host: {
        url: 'https://generativelanguage.googleapis.com/v1beta',
        usualVariable: 'GOOGLE_GEMINI_BASE_URL',
      },
      keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
      schemaWithTools: false,
      effortOptions: (thinkingLevel) => ({ google: { thinkingConfig: { thinkingLevel } } }),
      client: async (name, settings) =>
        (await import('@ai-sdk/google')).createGoogleGenerativeAI(settings)(name),
    },
  ],
  [
    OWN_SERVER,
    {
      // Not OPENAI_API_KEY: that one is OpenAI's, and must not go to another server unasked.
      keyVariables: ['OPENAI_COMPATIBLE_API_KEY'],
      schemaWithTools: false,
      effortOptions: (reasoningEffort) => ({ server: { reasoningEffort } }),
      async client(name, settings, { format, limitField }) {
        const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
        return createOpenAICompatible({
          ...{ ...settings, name: 'server' },
          supportsStructuredOutputs: format === 'json_schema',
          transformRequestBody: ({ max_tokens: limit, ...body }: Record<string, unknown>) => ({
            ...body,
            [limitField]: limit,
          }),
        })(name);
      },
    },
  ],
]);
