import type { Run } from '@bug-hunter/core-state';
import { MODEL } from '../hunters.js';
import type { ScanOptions } from '../options.js';
import type { ReviewMaterial, ReviewerOptions } from '../reviewer-options.js';
import { VERSION } from '../version.js';
import { openCacheStore, wholeSnapshot } from './answer-store.js';
import type { Hunt } from './hunt.js';
import { Retriever } from './retrieve-context.js';
import { ReviewCache } from './review-cache.js';
import { retrievedSlices, reviewSetting } from './review-material.js';
import { openReviewSession } from './review-session.js';
import { saveWork } from './save-work.js';

/** For each chunk that lacks the model's evidence: Hunter, Skeptic, Referee, commit. */
export async function runModelReview(
  hunt: Hunt,
  reviewer: ReviewerOptions,
  options: ScanOptions,
): Promise<void> {
  const { signal, now, onProgress } = options;
  const { run, repository, sources, index, policy } = hunt;
  const { backEnd, concurrency = 4, failFast, maxRetries, backoffMs, leaseMs } = reviewer;
  const { root } = repository.snapshot;
  const retriever = new Retriever({ root, index, now }, sources, policy.retrievalPolicy);
  const total = run.chunks.length;
  const tell = (): void =>
    onProgress?.({
      type: 'stage',
      stage: 'hunt',
      done: total - run.pendingChunks(MODEL).length,
      total,
    });
  const reusedBefore = reusedAnswers(run);
  const material: ReviewMaterial = {
    root,
    setting: await reviewSetting(hunt, reviewer),
    secrets: hunt.secrets.places,
    context: (chunk) => retrievedSlices(hunt, retriever, chunk),
  };
  const session = openReviewSession(run, {
    ...{ ...material, maxRetries, backoffMs, leaseMs, now },
    cache: openCache(hunt, reviewer, options),
    driving: { concurrency, failFast, signal, onReply: tell },
  });
  tell();
  try {
    if (reviewer.conduct) await reviewer.conduct(session, material);
    else {
      if (run.resumed) session.review.requeue();
      await session.drive(backEnd);
    }
  } finally {
    await retriever.close();
    saveWork(hunt, {}, MODEL);
  }
  const reused = reusedAnswers(run) - reusedBefore;
  if (reused > 0) repository.notices.push(`The cache held ${reused} of the model's answers.`);
}

function reusedAnswers(run: Run): number {
  return run.tasks().filter(({ attempts }) => attempts.at(-1)?.outcome === 'reused').length;
}

function openCache(
  { run, repository, sources, policy }: Hunt,
  reviewer: ReviewerOptions,
  options: ScanOptions,
): ReviewCache | undefined {
  const { toolVersion: protocolVersion = VERSION } = options;
  const opened = openCacheStore(repository, policy.cachePolicy, options);
  if (!opened) return undefined;
  const { store, directory } = opened;
  return new ReviewCache({
    ...{ store, run, protocolVersion, notices: repository.notices },
    identity: (role) => reviewer.backEnd.identity(role),
    hashOf: (path) => sources.all.get(path)?.hash,
    indexHash: reviewer.unseenReads ? wholeSnapshot(repository, directory, options) : undefined,
  });
}
