import type { CodeIndex } from '@bug-hunter/code-index';
import type { Task } from '@bug-hunter/contracts';
import { compareText } from '@bug-hunter/contracts/internal';
import type { Run } from '@bug-hunter/core-state';
import type { RetrievalPlan } from '@bug-hunter/retrieval-planner';
import { drive, openReview } from '@bug-hunter/review';
import type { ScanOptions } from '../options.js';
import { openAnswerCache, type Question } from './answer-cache.js';
import type { Policy } from './choose-policy.js';
import type { Repository } from './open-repository.js';
import type { Worker } from './prepare-worker.js';
import type { Sources } from './read-sources.js';
import { Retriever, analyzerHypotheses, leadsFor } from './retrieve-context.js';

export const WORKER = 'worker';

export interface Hunt {
  run: Run;
  repository: Repository;
  sources: Sources;
  index: CodeIndex;
  policy: Policy;
}

/** For each chunk that lacks the worker's evidence: cache, retrieve, hunt, check, commit. */
export async function runWorkers(
  worker: Worker | undefined,
  hunt: Hunt,
  options: ScanOptions,
): Promise<void> {
  const { run, repository, sources, index, policy: adaptivePlan } = hunt;
  if (worker === undefined) return;
  const { backEnd, settings, leads } = worker;
  const { signal, now, onProgress } = options;
  const { root } = repository.snapshot;
  const { retrievalPolicy: budgets, cachePolicy } = adaptivePlan;
  const shaping = { ...adaptivePlan, generatedAt: null, reasons: null, cachePolicy: null };
  const asked: Question = ({ chunkId, files }) => ({
    model: backEnd.identity,
    hypothesis: [...analyzerHypotheses(run, chunkId), ...leadsFor(leads, files, root)],
    options: shaping,
  });
  const cache = openAnswerCache(run, repository, sources, cachePolicy, asked, options);
  const review = openReview(run, { ...settings, hunter: WORKER, now });
  if (run.resumed) review.requeue();

  const plans: Record<string, RetrievalPlan> = {};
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
        const hypotheses = [...run.hypotheses(task.chunkId), ...leadsFor(leads, task.files, root)];
        const retrievalPlan = await retriever.plan(task.files, hypotheses);
        plans[task.chunkId] = retrievalPlan;
        const context = {
          hypotheses,
          retrievalPlan,
          adaptivePlan,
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
  const over = Object.values(plans).filter((plan) => plan.budgetExceededByMandatoryFiles).length;
  if (over > 0) {
    notices.push(
      `In ${over} of ${total} chunks, the files that hypotheses name passed the retrieval limits.`,
    );
  }
  const scope = run.chunks.flatMap(({ files }) => files);
  const unused = leads.length - leadsFor(leads, scope, root).length;
  if (unused > 0)
    notices.push(`${unused} of ${leads.length} given hypotheses name no scanned file.`);
}

export function saveWork(
  { run, repository }: Hunt,
  plans: Record<string, RetrievalPlan>,
  hunter: string,
): void {
  const tasks = run
    .tasks()
    .sort((a, b) => compareText(a.id, b.id))
    .map(({ id, chunkId, state, attempts, basis }) => ({
      id,
      chunkId,
      state,
      attempts,
      reads: basis?.reads,
    }));
  const chunks = run.chunks.map(({ id, files }) => ({
    id,
    files,
    facts: run.factCard(id, hunter),
    retrievalPlan: plans[id],
  }));
  const work = { schemaVersion: 1, runId: run.id, chunks, tasks, rejections: run.rejections() };
  repository.artifacts.write('workers.json', work);
}
