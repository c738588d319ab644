import { drive, openReview } from '@bug-hunter/review';
import { commandWorker } from '@bug-hunter/workers';
import type { Host } from '../host.js';
import { WORKER } from '../hunters.js';
import type { WorkerOptions } from '../worker-options.js';
import type { Hunt, Means, Reviewer } from './hunt.js';
import { hypothesesFor, leadsFor } from './leads.js';

/** A program that is run once for each chunk. */
export function commandReviewer(settings: WorkerOptions, { cwd, env, now }: Host): Reviewer {
  const worker = commandWorker({ ...settings, cwd, env });

  async function conduct(hunt: Hunt, { retriever, cache, driving, plans }: Means): Promise<void> {
    const { run, repository, policy: adaptivePlan } = hunt;
    const options = { ...adaptivePlan, generatedAt: null, reasons: null, cachePolicy: null };
    const review = openReview(run, { ...settings, hunter: WORKER, now });
    if (run.resumed) review.requeue();
    const total = run.pendingChunks(WORKER).length;
    await drive(review, {
      ...driving,
      recall(task) {
        cache?.ask(task, { hypothesis: [task.files, hypothesesFor(hunt, task.chunkId)], options });
        return cache?.recall(task)?.answer;
      },
      async answer(task, stop) {
        const hypotheses = [...run.hypotheses(task.chunkId), ...leadsFor(hunt, task.files)];
        const retrievalPlan = await retriever.plan(task.files, hypotheses);
        plans[task.chunkId] = retrievalPlan;
        const briefing = {
          ...{ runId: run.id, root: repository.snapshot.root },
          ...{ hypotheses, retrievalPlan, adaptivePlan },
          maskedFiles: maskedFiles(hunt, task.files),
          cachedFacts: cache?.facts(task.chunkId),
        };
        return worker.answer(task, briefing, stop);
      },
      onReply(task, submission) {
        if (submission.status === 'accepted') cache?.keep(task.id);
        driving.onReply?.(task, submission);
      },
    });
    const over = Object.values(plans).filter((plan) => plan.budgetExceededByMandatoryFiles).length;
    if (over === 0) return;
    repository.notices.push(
      `In ${over} of ${total} chunks, the files that hypotheses name passed the retrieval limits.`,
    );
  }

  const identity = (): string => worker.identity;
  return { name: WORKER, unseenReads: true, settings, identity, conduct };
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
