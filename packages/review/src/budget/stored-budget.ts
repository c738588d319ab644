import { capsSchema, formatUsd, invalidOption } from '@bug-hunter/contracts/internal';
import type { Budget, CallRequest, Caps, Reservation } from '@bug-hunter/contracts/internal';
import type { StoredCall, TaskFailure, TokenUsage } from '@bug-hunter/contracts/internal';
import { costOf, mostCostOf, toNano, toUsd, unknownPrice, type Prices } from './prices.js';
import { mostInputTokens, plainUsage } from './worst-case.js';

/** What a budget needs of a run's ledger. A `Run` of `@bug-hunter/core-state` is one. */
export interface BudgetLedger {
  calls(): StoredCall[];
  storeCall(call: StoredCall): void;
  caps(): Caps;
  storeCaps(caps: Caps): void;
}

/** A cap that is not given stays as the run had it. */
export interface BudgetOptions extends Caps {
  prices: Prices;
  /** Milliseconds since the epoch. */
  now?: (() => number) | undefined;
}

export interface RunBudget extends Budget {
  /** Why no further call will be granted. */
  readonly stopped: TaskFailure | undefined;
  /** How many unfinished chunks may be worked on. It falls to 1 as a cap comes near. */
  chunksAtOnce(): number;
}

/** A further chunk starts only while this many of the largest calls fit for each open one. */
const CALLS_KEPT_PER_CHUNK = 12;

interface Amount {
  tokens: number;
  nano: number;
}

type Grant = Awaited<ReturnType<Budget['reserve']>>;

interface Waiter {
  call: Omit<StoredCall, 'number'>;
  /** The same with the least output that will do. */
  smaller: Waiter['call'];
  resolve(grant: Grant): void;
  reject(error: unknown): void;
  /** Stops listening to its signal. */
  forget(): void;
}

/** Throws unless the caps are numbers that can be kept for these models. */
export function checkCaps(caps: Caps, models: readonly string[], prices: Prices): void {
  const [issue] = capsSchema.safeParse(caps).error?.issues ?? [];
  if (issue) {
    const hint = 'Give a number of 0 or more.';
    throw invalidOption(`${issue.path.join('.')}: ${issue.message}.`, hint);
  }
  const unpriced = models.find((model) => !prices.has(model));
  if (caps.maxCostUsd !== undefined && unpriced !== undefined) throw unknownPrice(unpriced);
}

export function openBudget(ledger: BudgetLedger, options: BudgetOptions): RunBudget {
  return new StoredBudget(ledger, options);
}

function amountOf({ inputTokens, outputTokens, costUsd = 0 }: Waiter['call']): Amount {
  return { tokens: inputTokens + outputTokens, nano: toNano(costUsd) };
}

function attemptOf({ taskId, attempt }: Pick<StoredCall, 'taskId' | 'attempt'>): string {
  return `${attempt} ${taskId}`;
}

/** Undefined unless the report can be believed: no call is made of no input. */
function measured(reported: Parameters<Reservation['settle']>[0]): TokenUsage | undefined {
  const { inputTokens = 0, outputTokens = NaN, reasoningTokens = 0 } = reported;
  const { cacheReadTokens = 0, cacheWriteTokens = 0 } = reported;
  const usage = { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, reasoningTokens };
  if (!Object.values(usage).every((n) => Number.isSafeInteger(n) && n >= 0)) return undefined;
  // A part that is larger than its total was reported beside it.
  const cached = cacheReadTokens + cacheWriteTokens;
  if (cached > inputTokens) usage.inputTokens += cached;
  if (reasoningTokens > outputTokens) usage.outputTokens += reasoningTokens;
  return usage.inputTokens > 0 ? usage : undefined;
}

class StoredBudget implements RunBudget {
  stopped: TaskFailure | undefined;
  private readonly caps: Caps;
  private readonly prices: Prices;
  private readonly now: () => number;
  /** Settled calls at their usage, and all others at their worst case. */
  private readonly charged: Amount = { tokens: 0, nano: 0 };
  private readonly largest: Amount = { tokens: 0, nano: 0 };
  /** Reasoning comes back as a short handle, but is billed in full as the next step's input. */
  private readonly earlierOutput = new Map<string, number>();
  private waiting: Waiter[] = [];
  private inFlight = 0;
  private count = 0;

  constructor(
    private readonly ledger: BudgetLedger,
    options: BudgetOptions,
  ) {
    const stored = ledger.caps();
    const { maxCostUsd = stored.maxCostUsd, maxTotalTokens = stored.maxTotalTokens } = options;
    this.caps = { maxCostUsd, maxTotalTokens };
    this.prices = options.prices;
    this.now = options.now ?? Date.now;
    checkCaps(this.caps, [], this.prices);
    for (const call of ledger.calls()) {
      if (call.costUsd === undefined) {
        call.costUsd = this.cost(call);
        if (call.costUsd !== undefined) ledger.storeCall(call);
      }
      this.charge(amountOf(call), 1);
      this.count = call.number;
    }
    ledger.storeCaps(this.caps);
  }

  reserve(request: CallRequest, signal?: AbortSignal): Promise<Grant> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = (): void => {
        this.waiting = this.waiting.filter((other) => other !== waiter);
        reject(signal?.reason);
        // Those behind it may share the signal, and must hear of it before they are granted.
        queueMicrotask(() => this.admit());
      };
      const call = this.worstCase(request);
      const { maxOutputTokens: most, leastOutputTokens: least = most } = request;
      const smaller = least < most ? this.worstCase({ ...request, maxOutputTokens: least }) : call;
      const forget = (): void => signal?.removeEventListener('abort', abort);
      const waiter: Waiter = { call, smaller, resolve, reject, forget };
      signal?.addEventListener('abort', abort, { once: true });
      this.waiting.push(waiter);
      this.admit();
    });
  }

  chunksAtOnce(): number {
    const left = this.left();
    const room = (unit: keyof Amount): number => {
      if (left[unit] === Infinity) return Infinity;
      if (this.largest.tokens === 0) return 1;
      const kept = CALLS_KEPT_PER_CHUNK * this.largest[unit];
      return kept === 0 ? Infinity : Math.floor(left[unit] / kept);
    };
    return Math.max(1, Math.min(room('tokens'), room('nano')));
  }

  private worstCase({ task, model, input, maxOutputTokens }: CallRequest): Waiter['call'] {
    if (!Number.isSafeInteger(maxOutputTokens) || maxOutputTokens < 1) {
      const hint = 'A call has a worst case only when its output is limited.';
      throw invalidOption(`maxOutputTokens is ${maxOutputTokens}.`, hint);
    }
    const who = { role: task.role, taskId: task.id, attempt: task.attempt, model };
    const carried = this.earlierOutput.get(attemptOf(who)) ?? 0;
    const usage = plainUsage(mostInputTokens(input) + carried, maxOutputTokens);
    const call = { ...who, ...usage, state: 'reserved', durationMs: 0 } as const;
    return { ...call, costUsd: this.cost(call) };
  }

  private cost(call: Waiter['call']): number | undefined {
    if (call.state === 'unbilled') return 0;
    const price = this.prices.get(call.model);
    if (price) return (call.state === 'settled' ? costOf : mostCostOf)(price, call);
    if (this.caps.maxCostUsd !== undefined) throw unknownPrice(call.model);
    return undefined;
  }

  private left(): Amount {
    const { maxCostUsd = Infinity, maxTotalTokens = Infinity } = this.caps;
    const { tokens, nano } = this.charged;
    return { tokens: maxTotalTokens - tokens, nano: toNano(maxCostUsd) - nano };
  }

  private charge({ tokens, nano }: Amount, sign: 1 | -1): void {
    this.charged.tokens += sign * tokens;
    this.charged.nano += sign * nano;
  }

  /** First come, first served, so that small calls cannot starve a large one of a riskier chunk. */
  private admit(): void {
    for (let first = this.waiting[0]; first; first = this.waiting[0]) {
      const tight = this.shortfall(amountOf(first.call)) !== undefined;
      if (tight && !this.stopped && this.inFlight > 0) return;
      const call = tight ? first.smaller : first.call;
      const failure = this.stopped ?? this.shortfall(amountOf(call));
      this.waiting.shift();
      first.forget();
      this.stopped = failure;
      try {
        first.resolve(failure ? { failure } : this.grant(call));
      } catch (error) {
        first.reject(error);
      }
    }
  }

  private shortfall(need: Amount): TaskFailure | undefined {
    const left = this.left();
    const over = (flag: string, show: (n: number) => string, unit: keyof Amount): TaskFailure => ({
      reason: 'budget-exhausted',
      detail: `${flag} leaves ${show(Math.max(0, left[unit]))}, and the next call could take ${show(need[unit])}`,
    });
    if (need.nano > left.nano) return over('--max-cost', (n) => formatUsd(toUsd(n)), 'nano');
    if (need.tokens > left.tokens)
      return over('--max-total-tokens', (n) => `${n} tokens`, 'tokens');
    return undefined;
  }

  private grant(worst: Waiter['call']): Reservation {
    const reserved: StoredCall = { ...worst, number: this.count + 1 };
    const held = amountOf(reserved);
    this.ledger.storeCall(reserved);
    this.count += 1;
    this.inFlight += 1;
    this.charge(held, 1);
    this.largest.tokens = Math.max(this.largest.tokens, held.tokens);
    this.largest.nano = Math.max(this.largest.nano, held.nano);
    const startedAt = this.now();
    let open = true;
    const end = (state: StoredCall['state'], usage?: TokenUsage): void => {
      if (!open) return;
      open = false;
      const durationMs = Math.max(0, this.now() - startedAt);
      try {
        this.replace(reserved, { ...reserved, ...usage, state, durationMs });
      } finally {
        this.inFlight -= 1;
        this.admit();
      }
    };
    return {
      maxOutputTokens: reserved.outputTokens,
      settle(reported): void {
        const usage = measured(reported);
        end(usage ? 'settled' : 'reserved', usage);
      },
      release: () => end('unbilled', plainUsage(0, 0)),
      lose: () => end('reserved'),
    };
  }

  private replace(reserved: StoredCall, ended: StoredCall): void {
    const call = { ...ended, costUsd: this.cost(ended) };
    this.ledger.storeCall(call);
    const [held, used] = [amountOf(reserved), amountOf(call)];
    this.charge(held, -1);
    this.charge(used, 1);
    const key = attemptOf(call);
    this.earlierOutput.set(key, (this.earlierOutput.get(key) ?? 0) + call.outputTokens);
    const left = this.left();
    const broken = (unit: keyof Amount): boolean =>
      left[unit] < Infinity && used[unit] > held[unit];
    if (broken('tokens') || broken('nano')) {
      const detail = `${call.model} billed ${used.tokens} tokens for a call whose limits allow ${held.tokens}, so no cap can be kept with it`;
      this.stopped ??= { reason: 'budget-overrun', detail };
    }
  }
}
