import { compareText } from '@bug-hunter/contracts/internal';
import type { RetrievalPlan } from '@bug-hunter/retrieval-planner';
import type { Hunt } from './hunt.js';

/** Writes `workers.json`: each chunk, task, attempt and rejection. */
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
