import { setTimeout as delay } from 'node:timers/promises';
import type { LanguageModelV3CallOptions, LanguageModelV3GenerateResult } from '@ai-sdk/provider';
import { BugHunterError, type Budget, type Task, type TaskFailure } from '@bug-hunter/contracts';
import type { Endpoint } from './endpoints.js';
import { exchange, type Exchange } from './exchange.js';
import { connectionFault, replyFault, type Fault } from './faults.js';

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

export type Request = LanguageModelV3CallOptions & { maxOutputTokens: number };
export type Sent = { result: LanguageModelV3GenerateResult } | { failure: TaskFailure };

export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  return delay(ms, undefined, { signal });
}

/** All calls to one model. What one call learns, such as a rate limit, holds for the others. */
export class Line {
  /** False once the server has said that it takes none. */
  takesTools = true;
  private pausedUntil = 0;
  private stopped: BugHunterError | undefined;

  constructor(
    readonly endpoint: Endpoint,
    private readonly budget: Budget,
    private readonly timing: Timing,
  ) {}

  /** Throws when no task can get an answer. Each request, repeats too, has its own reservation. */
  async send(task: Task, request: Request, signal: AbortSignal): Promise<Sent> {
    const { now, backoffMs } = this.timing;
    for (let waits = 0; ; waits += 1) {
      while (this.pausedUntil > now()) {
        await this.timing.sleep(this.pausedUntil - now(), signal).catch(() => {
          signal.throwIfAborted();
        });
      }
      const outcome = await this.call(task, request, signal);
      if (!('action' in outcome)) return outcome;
      const { action, reason, detail, waitMs = 0 } = outcome;
      if (action === 'fail') return { failure: { reason, detail } };
      const most = reason === 'model-unreachable' ? MOST_WAITS_FOR_A_CONNECTION : MOST_WAITS;
      if (action === 'stop' || waits >= most || waitMs > LONGEST_WAIT_MS) throw this.stop(outcome);
      const backoff = Math.min(backoffMs * 2 ** waits, LONGEST_WAIT_MS);
      this.pausedUntil = Math.max(this.pausedUntil, now() + Math.max(waitMs, backoff));
    }
  }

  private async call(task: Task, request: Request, signal: AbortSignal): Promise<Sent | Fault> {
    const { model } = this.endpoint;
    const { maxOutputTokens } = request;
    const call = { task, model, input: JSON.stringify(request), maxOutputTokens };
    this.throwIfEnded(signal);
    const reservation = await this.budget.reserve(call, signal);
    if ('failure' in reservation) return reservation;
    if (this.stopped || signal.aborted) reservation.release();
    this.throwIfEnded(signal);

    const limit = new AbortController();
    const timer = setTimeout(
      () => limit.abort(),
      Math.min(this.timing.timeoutMs, LONGEST_TIMER_MS),
    );
    try {
      const ended = await exchange(this.endpoint, request, AbortSignal.any([signal, limit.signal]));
      if ('result' in ended) {
        const { inputTokens: input, outputTokens: output } = ended.result.usage;
        reservation.settle({
          inputTokens: input.total,
          outputTokens: output.total,
          cacheReadTokens: input.cacheRead,
          cacheWriteTokens: input.cacheWrite,
          reasoningTokens: output.reasoning,
        });
        return ended;
      }
      if (!ended.sent) {
        reservation.release();
        throw ended.error;
      }
      const fault = this.faultOf(ended, limit.signal.aborted);
      if (fault.unbilled) reservation.release();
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
