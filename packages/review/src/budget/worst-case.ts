import type { TokenUsage } from '@bug-hunter/contracts/internal';

/** For what a provider adds unseen: its chat template and its instructions for tools. */
const FRAMING_TOKENS = 2048;

export function plainUsage(inputTokens: number, outputTokens: number): TokenUsage {
  return { inputTokens, outputTokens, cacheReadTokens: 0, cacheWriteTokens: 0, reasoningTokens: 0 };
}

/**
 * No tokenizer makes more than one token of a byte, which is all that holds for every one of them.
 * Some normalise the text first, and that can lengthen it.
 */
export function mostInputTokens(input: string): number {
  const forms = [input, input.normalize('NFKC'), input.normalize('NFKD')];
  return Math.max(...forms.map((form) => Buffer.byteLength(form))) + FRAMING_TOKENS;
}
