import type { LanguageModelV3GenerateResult } from '@ai-sdk/provider';
import type { Reservation } from '@bug-hunter/contracts/internal';

export type Usage = Parameters<Reservation['settle']>[0];

/** As the server gave it. A gateway may name the cached tokens as the provider behind it does. */
export function usageOf({ usage }: LanguageModelV3GenerateResult): Usage {
  const { inputTokens: input, outputTokens: output, raw } = usage;
  const named = (field: string): number | undefined =>
    typeof raw?.[field] === 'number' ? raw[field] : undefined;
  return {
    inputTokens: input.total,
    outputTokens: output.total,
    cacheReadTokens: input.cacheRead || named('cache_read_input_tokens'),
    cacheWriteTokens: input.cacheWrite || named('cache_creation_input_tokens'),
    reasoningTokens: output.reasoning,
  };
}
