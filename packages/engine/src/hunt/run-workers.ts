import type { Task } from '@bug-hunter/contracts';
import type { RetrievalPlan } from '@bug-hunter/retrieval-planner';
import { drive, openReview } from '@bug-hunter/review';
import type { CommandWorker } from '@bug-hunter/workers';
import { WORKER } from '../hunters.js';
import type { ScanOptions } from '../options.js';
import type { WorkerOptions } from '../worker-options.js';
import { openAnswerCache, type Question } from './answer-cache.js';
import type { Hunt } from './hunt.js';
import { hypothesesFor, leadsFor } from './leads.js';
import { Retriever } from './retrieve-context.js';
import { saveWork } from './save-work.js';

export interface Worker {
  backEnd: CommandWorker;
  settings: WorkerOptions;
  /** By chunk. A delta scan that grows hunts again, and `workers.json` must list them all. */
  plans: Record<string, RetrievalPlan>;
}

function maskedFiles({ sources, secrets }: Hunt, files: readonly string[]): Map<string, string> {
  return new Map(
    files.flatMap((path) => {
      const shown = secrets.shown(path);
      return shown === undefined || shown === sources.all.get(path)?.result.text
        ? []
        : [[path, shown]];
    }),
  );
}

/** For each chunk that lacks the worker's evidence: cache, retrieve, hunt, check, commit. */
export async function runWorkers(
  hunt: Hunt,
  { backEnd, settings, plans }: Worker,
  options: ScanOptions,
): Promise<void> {
  const { run, repository, sources, index, leads, policy: adaptivePlan } = hunt;
  const { signal, now, onProgress } = options;
  const { root } = repository.snapshot;
  const { retrievalPolicy: budgets, cachePolicy } = adaptivePlan;
  const shaping = { ...adaptivePlan, generatedAt: null, reasons: null, cachePolicy: null };
  const asked: Question = ({ chunkId }) => ({
    model: backEnd.identity,
    hypothesis: hypothesesFor(hunt, chunkId),
    options: shaping,
  });
  const cache = openAnswerCache(run, repository, sources, cachePolicy, asked, options);
  const review = openReview(run, { ...settings, hunter: WORKER, now });
  if (run.resumed) review.requeue();

  const plannedBefore = Object.keys(plans).length;
  const fresh: Task[] = [];
  const total = run.pendingChunks(WORKER).length;
  let [done, reused] = [0, 0];
  const retriever = new Retriever({ root, index, now }, sources, budgets);
  onProgress?.({ type: 'stage', stage: 'hunt', done, total });
  try {
    await drive(review, {
      concurrency: settings.concurrency ?? 4,
      failFast: settings.failFast,
      signal,
      recall: (task) => cache?.answer(task),
      async answer(task, stop) {
        const hypotheses = [...run.hypotheses(task.chunkId), ...leadsFor(hunt, task.files)];
        const retrievalPlan = await retriever.plan(task.files, hypotheses);
        plans[task.chunkId] = retrievalPlan;
        const context = {
          hypotheses,
          retrievalPlan,
          adaptivePlan,
          maskedFiles: maskedFiles(hunt, task.files),
          cachedFacts: cache?.facts(task),
        };
        return backEnd.answer(task, { runId: run.id, root, ...context }, stop);
      },
      onReply(task, { status }) {
        if (status === 'retry') return;
        const outcome = run.task(task.id)?.attempts.at(-1)?.outcome;
        if (outcome === 'accepted') fresh.push(task);
        if (outcome === 'reused') reused += 1;
        onProgress?.({ type: 'stage', stage: 'hunt', done: ++done, total });
      },
    });
  } finally {
    await retriever.close();
    cache?.keep(fresh);
    saveWork(hunt, plans, WORKER);
  }

  const { notices } = repository;
  if (reused > 0) notices.push(`The cache held the answer for ${reused} of ${total} chunks.`);
  const over = Object.values(plans)
    .slice(plannedBefore)
    .filter((plan) => plan.budgetExceededByMandatoryFiles).length;
  if (over > 0) {
    notices.push(
      `In ${over} of ${total} chunks, the files that hypotheses name passed the retrieval limits.`,
    );
  }
  const scope = run.chunks.flatMap(({ files }) => files);
  const unused = leads.length - leadsFor(hunt, scope).length;
  if (unused > 0)
    notices.push(`${unused} of ${leads.length} given hypotheses name no scanned file.`);
}
