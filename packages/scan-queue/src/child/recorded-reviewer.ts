import type { Budget, StoredCall } from '@bug-hunter/contracts/internal';
import { budgetedReviewer, modelWorker, type ReviewerOptions } from '@bug-hunter/engine';
import type { ReviewSession } from '@bug-hunter/engine/internal';
import type { ScanJob } from './protocol.js';

type ModelSettings = Extract<ScanJob['worker'], { type: 'model' }>;

/** No request leaves before `record` has resolved with its reservation. */
function recorded(budget: Budget, record: () => Promise<unknown>): Budget {
  return {
    async reserve(request, signal) {
      const grant = await budget.reserve(request, signal);
      if ('failure' in grant) return grant;
      await record();
      const recording = (end: () => void): void => {
        end();
        void record();
      };
      return {
        maxOutputTokens: grant.maxOutputTokens,
        settle: (usage) => recording(() => grant.settle(usage)),
        release: () => recording(() => grant.release()),
        lose: () => grant.lose(),
      };
    },
  };
}

/** A model review whose budget starts from the calls of earlier starts, and stores its own. */
export async function recordedReviewer(
  settings: ModelSettings,
  job: ScanJob,
  store: (call: StoredCall) => Promise<void>,
): Promise<ReviewerOptions> {
  const { maxCostUsd, maxTotalTokens, price, depth, concurrency, maxRetries, backoffMs } = settings;
  const model = modelWorker({ ...settings, env: { ...job.env, ...job.workerEnv } });
  const stored = new Map(job.calls.map(({ number, state }) => [number, state]));
  let run: ReviewSession['run'] | undefined;
  let latest: Promise<void> = Promise.resolve();
  const record = (): Promise<void> => {
    for (const call of run?.calls() ?? []) {
      if (stored.get(call.number) === call.state) continue;
      stored.set(call.number, call.state);
      latest = store(call);
    }
    return latest;
  };
  const reviewer = await budgetedReviewer(
    { ...model, connect: (budget) => model.connect(recorded(budget, record)) },
    { maxCostUsd, maxTotalTokens, prices: price && [price] },
  );
  return {
    ...{ ...reviewer, depth, concurrency, maxRetries, backoffMs },
    async conduct(session, material) {
      if (run === undefined) for (const call of job.calls) session.run.storeCall(call);
      run = session.run;
      await reviewer.conduct?.(session, material);
    },
  };
}
