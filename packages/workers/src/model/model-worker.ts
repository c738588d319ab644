import { memoized, MODEL_ROLES, requireWholeNumbers } from '@bug-hunter/contracts/internal';
import type { Budget, ModelBackEnd, ModelRole } from '@bug-hunter/contracts/internal';
import { converse } from './conversation.js';
import { checkAccess, resolveEndpoints, type Endpoint, type ModelChoice } from './endpoints.js';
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
  requireWholeNumbers({ maxOutputTokens, timeoutMs }, 1);
  requireWholeNumbers({ backoffMs }, 0);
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
      const lineTo = memoized((endpoint: Endpoint) => new Line(endpoint, budget, timing));
      return {
        identity: worker.identity,
        answer(task, prompt, signal) {
          const line = lineTo(endpoints[prompt.role === 'fixer' ? 'hunter' : prompt.role]);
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
