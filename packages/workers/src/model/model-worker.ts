import { BugHunterError, MODEL_ROLES } from '@bug-hunter/contracts/internal';
import type { Budget, ModelBackEnd, ModelRole } from '@bug-hunter/contracts/internal';
import { converse } from './conversation.js';
import { checkAccess, resolveEndpoints, type ModelChoice } from './endpoints.js';
import { Line, sleep, type Timing } from './line.js';

/** What OpenAI advises for reasoning and answer together. */
export const DEFAULT_OUTPUT_TOKENS = 25_000;
/** What the default falls to when a cap has no room for it. */
const THRIFTY_OUTPUT_TOKENS = 8192;

export interface ModelOptions extends ModelChoice {
  /** For one request, reasoning included; 25000 by default. It doubles after a cut-off answer. */
  maxOutputTokens?: number | undefined;
  /** For one request; 600000 by default. */
  timeoutMs?: number | undefined;
  /** The least pause after a rate limit or an overload, 1000 by default. It doubles. */
  backoffMs?: number | undefined;
  /** Milliseconds since the epoch, and a pause by that clock. */
  clock?: Pick<Timing, 'now' | 'sleep'>;
}

export interface ModelWorker extends Pick<ModelBackEnd, 'identity'> {
  /** `PROVIDER/NAME` by role. */
  readonly models: Readonly<Record<ModelRole, string>>;
  readonly maxOutputTokens: number;
  /** Throws when a key or a server is missing. It makes no call. */
  checkAccess(): void;
  /** A back end that reserves each of its requests in this budget. */
  connect(budget: Budget): ModelBackEnd;
}

/** Checks the options at once. A provider's client is loaded at its first call. */
export function modelWorker(options: ModelOptions): ModelWorker {
  const {
    maxOutputTokens = DEFAULT_OUTPUT_TOKENS,
    timeoutMs = 600_000,
    backoffMs = 1000,
  } = options;
  for (const [name, value] of Object.entries({ maxOutputTokens, timeoutMs, backoffMs })) {
    const least = name === 'backoffMs' ? 0 : 1;
    if (Number.isSafeInteger(value) && value >= least) continue;
    const hint = `Give a whole number of ${least} or more.`;
    throw new BugHunterError('invalid-option', `${name} is ${value}.`, { hint });
  }
  const timing = { timeoutMs, backoffMs, now: Date.now, sleep, ...options.clock };
  const endpoints = resolveEndpoints(options);
  const models = Object.fromEntries(MODEL_ROLES.map((role) => [role, endpoints[role].model]));

  const worker: ModelWorker = {
    models: models as Record<ModelRole, string>,
    maxOutputTokens,
    identity(role) {
      const { model, url, provider, effort } = endpoints[role];
      const served = url === provider.host?.url ? model : `${model} at ${url}`;
      return effort === undefined ? served : `${served} with ${effort} effort`;
    },
    checkAccess: () => Object.values(endpoints).forEach(checkAccess),
    connect(budget) {
      worker.checkAccess();
      const lines = new Map<string, Line>();
      return {
        identity: worker.identity,
        answer(task, prompt, signal) {
          const endpoint = endpoints[prompt.role === 'fixer' ? 'hunter' : prompt.role];
          const line = lines.get(endpoint.model) ?? new Line(endpoint, budget, timing);
          lines.set(endpoint.model, line);
          const times = task.lastFailure?.reason === 'cut-off' ? 2 : 1;
          const room = {
            maxOutputTokens: times * maxOutputTokens,
            leastOutputTokens: times * (options.maxOutputTokens ?? THRIFTY_OUTPUT_TOKENS),
          };
          return converse(line, task, prompt, room, signal);
        },
      };
    },
  };
  return worker;
}
