import type { LanguageModelV3, SharedV3ProviderOptions } from '@ai-sdk/provider';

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
  client(name: string, settings: ClientSettings): Promise<LanguageModelV3>;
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
      async client(name, settings) {
        const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
        const server = { ...settings, name: 'server', supportsStructuredOutputs: true };
        return createOpenAICompatible(server)(name);
      },
    },
  ],
]);
