import type { Caps } from '@bug-hunter/contracts/internal';
import { mostCostOf, type Prices } from './prices.js';
import { plainUsage } from './worst-case.js';

/** From the largest chunk of any profile down. */
const SIZES: readonly number[] = [64_000, 32_000, 16_000, 8000, 4000, 2000];
/** Typical, not bounds: they choose a size, and no cap rests on them. */
const RESERVED_PER_SOURCE_TOKEN = 7;
const RESERVED_FOR_INSTRUCTIONS = 10_000;

/**
 * The source tokens of a chunk whose first request, with half as much context, reserves at most half
 * of each cap. Undefined when any chunk does.
 */
export function chunkTokensWithin(
  { maxCostUsd = Infinity, maxTotalTokens = Infinity }: Caps,
  prices: Prices,
  maxOutputTokens: number,
): number | undefined {
  const size = SIZES.find((tokens) => {
    const input = tokens * RESERVED_PER_SOURCE_TOKEN + RESERVED_FOR_INSTRUCTIONS;
    const usage = plainUsage(input, maxOutputTokens);
    const affordable = [...prices.values()].every(
      (one) => mostCostOf(one, usage) <= maxCostUsd / 2,
    );
    return affordable && input + maxOutputTokens <= maxTotalTokens / 2;
  });
  return size === SIZES[0] ? undefined : (size ?? SIZES.at(-1));
}
