import { BugHunterError, invalidOption, type TokenUsage } from '@bug-hunter/contracts/internal';
import type { TieredPrices } from '@pydantic/genai-prices';

/** US dollars per million tokens. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** What the user says that a model costs. Without `model`, it holds for every model. */
export interface GivenPrice extends Partial<Rates> {
  input: number;
  output: number;
  model?: string;
}

/** From the shortest inputs up. A tier holds for a whole call whose input is over `above`. */
export type Price = readonly (Rates & { above: number })[];

/** By `PROVIDER/NAME`. A model whose price is unknown is absent. */
export type Prices = ReadonlyMap<string, Price>;

/** Any other provider name stands for a server of the user's choice, at a price we cannot know. */
const LISTED_PROVIDERS: readonly string[] = ['anthropic', 'openai', 'google'];
const USUAL_CACHE_WRITE_FACTOR = 1.25;
/** Sums are made in whole billionths of a dollar, so that no rounding can pass a cap. */
const NANO = 1e9;

export async function findPrices(
  models: readonly string[],
  given: readonly GivenPrice[] = [],
  now: number = Date.now(),
): Promise<Prices> {
  given.forEach((price) => check(price, models));
  const prices = new Map<string, Price>();
  for (const model of new Set(models)) {
    const own =
      given.findLast((price) => price.model === model) ??
      given.findLast((price) => price.model === undefined);
    const price = own ? [complete(own)] : await listedPrice(model, now);
    if (price) prices.set(model, price);
  }
  return prices;
}

function check({ model, ...rates }: GivenPrice, models: readonly string[]): void {
  if (model !== undefined && !models.includes(model)) {
    const hint = `Name one of: ${[...new Set(models)].join(', ')}.`;
    throw invalidOption(`--price names ${model}, which no role uses.`, hint);
  }
  for (const [name, rate] of Object.entries<number | undefined>(rates)) {
    if (rate === undefined || (Number.isFinite(rate) && rate >= 0)) continue;
    const hint = 'Give US dollars per million tokens, 0 or more.';
    throw invalidOption(`The ${name} price is ${rate}.`, hint);
  }
}

function complete({ input, output, cacheRead, cacheWrite }: GivenPrice): Price[number] {
  return {
    ...{ above: 0, input, output },
    cacheRead: cacheRead ?? input,
    cacheWrite: cacheWrite ?? input * USUAL_CACHE_WRITE_FACTOR,
  };
}

async function listedPrice(model: string, now: number): Promise<Price | undefined> {
  const [providerId = '', ...name] = model.split('/');
  if (!LISTED_PROVIDERS.includes(providerId)) return undefined;
  const { calcPrice } = await import('@pydantic/genai-prices');
  const listed = calcPrice({}, name.join('/'), { providerId, timestamp: new Date(now) });
  const { input_mtok: input, output_mtok: output, ...rest } = listed?.model_price ?? {};
  // The list leaves out the price of what it takes for free.
  if (!input || !output) return undefined;
  const { cache_read_mtok: cacheRead = input, cache_write_mtok: cacheWrite = input } = rest;
  const starts = [input, output, cacheRead, cacheWrite].flatMap((rate) =>
    typeof rate === 'number' ? [] : rate.tiers.map(({ start }) => start),
  );
  return [...new Set([0, ...starts])]
    .sort((a, b) => a - b)
    .map((above) => ({
      above,
      input: rateAbove(input, above),
      output: rateAbove(output, above),
      cacheRead: rateAbove(cacheRead, above),
      cacheWrite: rateAbove(cacheWrite, above),
    }));
}

function rateAbove(rate: number | TieredPrices, above: number): number {
  if (typeof rate === 'number') return rate;
  return rate.tiers.findLast(({ start }) => start <= above)?.price ?? rate.base;
}

function reached(price: Price, inputTokens: number): Price {
  return price.filter(({ above }) => above === 0 || above < inputTokens);
}

export function toNano(usd: number): number {
  return Math.round(usd * NANO);
}

export function toUsd(nano: number): number {
  return nano / NANO;
}

function atRates(rates: Rates, usage: TokenUsage): number {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = usage;
  const micro =
    (inputTokens - cacheReadTokens - cacheWriteTokens) * rates.input +
    cacheReadTokens * rates.cacheRead +
    cacheWriteTokens * rates.cacheWrite +
    outputTokens * rates.output;
  return toUsd(toNano(micro / 1e6));
}

export function costOf(price: Price, usage: TokenUsage): number {
  return atRates(reached(price, usage.inputTokens).at(-1) as Rates, usage);
}

/** The most that a call within these totals can cost, whatever its tier and its use of a cache. */
export function mostCostOf(price: Price, usage: TokenUsage): number {
  const costs = reached(price, usage.inputTokens).map(({ output, ...rates }) => {
    const input = Math.max(rates.input, rates.cacheRead, rates.cacheWrite);
    return atRates({ input, output, cacheRead: input, cacheWrite: input }, usage);
  });
  return Math.max(...costs);
}

export function unknownPrice(model: string): BugHunterError {
  const message = `--max-cost cannot be kept: the price of ${model} is unknown.`;
  return new BugHunterError('unknown-price', message, {
    hint: `Add --price ${model}=INPUT,OUTPUT in US dollars per million tokens (0,0 if it is free), or cap the run with --max-total-tokens.`,
  });
}
