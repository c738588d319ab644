import { setTimeout as delay } from 'node:timers/promises';
import type { LanguageModelV3GenerateResult } from '@ai-sdk/provider';
import { BugHunterError } from '@bug-hunter/contracts';
import type { Budget, Task, TaskFailure } from '@bug-hunter/contracts/internal';
import { ContextWatch, type Reading } from './context-watch.js';
import { inDialect, nextToTry, usualDialect, type Dialect, type Request } from './dialect.js';
import type { Endpoint } from './endpoints.js';
import { exchange, type Exchange } from './exchange.js';
import { connectionFault, replyFault, type Fault } from './faults.js';
import { ToolUse } from './tool-use.js';
import { usageOf } from './usage.js';

const MOST_WAITS = 6;
const MOST_WAITS_FOR_A_CONNECTION = 2;
const LONGEST_WAIT_MS = 5 * 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Timing {
  timeoutMs: number;
  backoffMs: number;
  now(): number;
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

export type Sent =
  | { result: LanguageModelV3GenerateResult; maxOutputTokens: number; reading?: Reading }
  | { failure: TaskFailure };

/** A refusal that another dialect may cure. `forGood`: it says nothing of this one request. */
interface Retry {
  change: Partial<Dialect>;
  forGood: boolean;
}

export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return delay(ms, undefined, { signal });
}

/** All calls to one model. What one call learns, such as a rate limit, holds for the others. */
export class Line {
  readonly tools = new ToolUse();
  private readonly dialect: Dialect;
  /** The providers' own servers refuse a prompt that is too long. */
  private readonly watch: ContextWatch | undefined;
  private pausedUntil = 0;
  private stopped: BugHunterError | undefined;

  constructor(
    readonly endpoint: Endpoint,
    private readonly budget: Budget,
    private readonly timing: Timing,
  ) {
    const { model, url, provider, effort } = endpoint;
    this.dialect = usualDialect(effort);
    this.watch = url === provider.host?.url ? undefined : new ContextWatch(model);
  }

  /** Throws when no task can get an answer. Each request, repeats too, has its own reservation. */
  send(
    task: Task,
    request: Request,
    before: Reading | undefined,
    signal: AbortSignal,
  ): Promise<Sent> {
    const send = (one: Request): Promise<Sent> => this.persist(task, one, signal);
    return this.watch?.send(request, before, send) ?? send(request);
  }

  private async persist(task: Task, request: Request, signal: AbortSignal): Promise<Sent> {
    const { now, backoffMs } = this.timing;
    const tried: Partial<Dialect> = {};
    const learnt: Partial<Dialect> = {};
    for (let waits = 0; ;) {
      while (this.pausedUntil > now()) {
        await this.timing.sleep(this.pausedUntil - now(), signal).catch(() => {
          signal.throwIfAborted();
        });
      }
      const outcome = await this.call(task, request, { ...this.dialect, ...tried }, signal);
      if ('change' in outcome) {
        Object.assign(tried, outcome.change);
        if (outcome.forGood) Object.assign(learnt, outcome.change);
        continue;
      }
      // An error may quote the request, so only an answer shows that a change was the cure.
      if ('result' in outcome) Object.assign(this.dialect, learnt);
      if (!('action' in outcome)) return outcome;
      const { action, reason, detail, waitMs = 0 } = outcome;
      if (action === 'fail') return { failure: { reason, detail } };
      const most = reason === 'model-unreachable' ? MOST_WAITS_FOR_A_CONNECTION : MOST_WAITS;
      if (action === 'stop' || waits >= most || waitMs > LONGEST_WAIT_MS) throw this.stop(outcome);
      const backoff = Math.min(backoffMs * 2 ** waits, LONGEST_WAIT_MS);
      this.pausedUntil = Math.max(this.pausedUntil, now() + Math.max(waitMs, backoff));
      waits += 1;
    }
  }

  private async call(
    task: Task,
    wanted: Request,
    dialect: Dialect,
    signal: AbortSignal,
  ): Promise<Sent | Fault | Retry> {
    const { endpoint } = this;
    const { model, provider } = endpoint;
    const { leastOutputTokens, ...request } = inDialect(wanted, dialect, provider);
    const room = { maxOutputTokens: request.maxOutputTokens, leastOutputTokens };
    const call = { task, model, input: JSON.stringify(request), ...room };
    this.throwIfEnded(signal);
    const reservation = await this.budget.reserve(call, signal);
    if ('failure' in reservation) return reservation;
    if (this.stopped || signal.aborted) reservation.release();
    this.throwIfEnded(signal);
    request.maxOutputTokens = reservation.maxOutputTokens ?? request.maxOutputTokens;

    const limit = new AbortController();
    const timer = setTimeout(
      () => limit.abort(),
      Math.min(this.timing.timeoutMs, LONGEST_TIMER_MS),
    );
    try {
      const ended = await exchange(
        endpoint,
        request,
        dialect,
        AbortSignal.any([signal, limit.signal]),
      );
      if ('result' in ended) {
        reservation.settle(usageOf(ended.result));
        return { ...ended, maxOutputTokens: request.maxOutputTokens };
      }
      if (!ended.sent) {
        reservation.release();
        throw ended.error;
      }
      const fault = this.faultOf(ended, limit.signal.aborted);
      if (fault.unbilled && !ended.reply?.begun) reservation.release();
      const change = ended.reply && nextToTry(ended.reply, request, dialect, provider);
      if (change) return { change, forGood: fault.reason !== 'too-large' };
      // Before the budget can grant a call that was waiting for this one.
      if (fault.action === 'stop') this.stop(fault);
      signal.throwIfAborted();
      return fault;
    } finally {
      clearTimeout(timer);
      reservation.lose();
    }
  }

  private faultOf(ended: Exclude<Exchange, { result: unknown }>, timedOut: boolean): Fault {
    const { endpoint, timing } = this;
    const billed = { action: 'fail', unbilled: false } as const;
    if (ended.wantedMore) {
      return {
        ...billed,
        reason: 'cut-off',
        detail: `${endpoint.model} left its answer unfinished`,
      };
    }
    if (ended.reply) return replyFault(ended.reply, endpoint, timing.now());
    if (!timedOut) return connectionFault(ended.error, endpoint);
    const detail = `${endpoint.model} did not answer within ${timing.timeoutMs} ms (see --timeout-ms)`;
    return { ...billed, reason: 'model-timeout', detail };
  }

  private throwIfEnded(signal: AbortSignal): void {
    signal.throwIfAborted();
    if (this.stopped) throw this.stopped;
  }

  /** It has no `cause`: the SDK's errors hold the whole request. */
  private stop({ reason, detail, hint, waitMs }: Fault): BugHunterError {
    const asked = waitMs ? ` It asks for a pause of ${Math.ceil(waitMs / 1000)} s.` : '';
    return (this.stopped ??= new BugHunterError(reason, `${detail.replace(/\.$/, '')}.${asked}`, {
      hint: `${hint}, then run the same command with --resume. The answers so far are kept.`,
    }));
  }
}
