import { groupBy, type Estimate, type TaskPrompt } from '@bug-hunter/contracts/internal';
import { costOf, mostCostOf, type Price, type Prices } from './prices.js';
import { mostInputTokens, plainUsage } from './worst-case.js';

/** Assumptions, not measurements: the estimate names them wherever it uses them. */
const REQUESTS_PER_TASK = 3;
const OUTPUT_TOKENS_PER_TASK = 2000;

/** The first request of a task. */
export interface PlannedCall {
  role: string;
  model: string | undefined;
  inputTokens: number;
  mostInputTokens: number;
}

export function planCall(
  { role, system, user, tools, answerSchema }: TaskPrompt,
  model: string | undefined,
  countTokens: (text: string) => number,
): PlannedCall {
  const parts = [system, user, JSON.stringify(tools), JSON.stringify(answerSchema)];
  const inputTokens = parts.reduce((sum, part) => sum + countTokens(part), 0);
  return { role, model, inputTokens, mostInputTokens: mostInputTokens(JSON.stringify(parts)) };
}

export function estimateCalls(
  calls: readonly PlannedCall[],
  prices: Prices,
  maxOutputTokens: number,
): Pick<Estimate, 'roles' | 'least' | 'projected' | 'largestReservation'> {
  const add = (a: number, b: number): number => a + b;
  const cost = (
    some: readonly PlannedCall[],
    of: (price: Price, call: PlannedCall) => number,
    join: (a: number, b: number) => number = add,
  ): number | null =>
    some.reduce<number | null>((sofar, call) => {
      const price = prices.get(call.model ?? '');
      return sofar === null || !price ? null : join(sofar, of(price, call));
    }, 0);
  const sent = (some: readonly PlannedCall[]): Estimate['least'] => ({
    inputTokens: some.map((call) => call.inputTokens).reduce(add, 0),
    costUsd: cost(some, (price, call) => costOf(price, plainUsage(call.inputTokens, 0))),
  });
  const least = sent(calls);
  const output = OUTPUT_TOKENS_PER_TASK / REQUESTS_PER_TASK;
  return {
    roles: [...groupBy(calls, ({ role }) => role)].map(([role, own]) => ({
      ...{ role, model: own[0]?.model ?? null, tasks: own.length },
      ...sent(own),
    })),
    least,
    projected: {
      requestsPerTask: REQUESTS_PER_TASK,
      outputTokensPerTask: OUTPUT_TOKENS_PER_TASK,
      inputTokens: least.inputTokens * REQUESTS_PER_TASK,
      outputTokens: calls.length * OUTPUT_TOKENS_PER_TASK,
      costUsd: cost(
        calls,
        (price, call) => REQUESTS_PER_TASK * costOf(price, plainUsage(call.inputTokens, output)),
      ),
    },
    largestReservation: {
      tokens: calls.reduce(
        (most, call) => Math.max(most, call.mostInputTokens + maxOutputTokens),
        0,
      ),
      costUsd: cost(
        calls,
        (price, call) => mostCostOf(price, plainUsage(call.mostInputTokens, maxOutputTokens)),
        Math.max,
      ),
    },
  };
}
