import { BugHunterError, type FileCoverage } from '@bug-hunter/contracts';
import type { Run } from '@bug-hunter/core-state';
import type { RetrievalHypothesis } from '@bug-hunter/retrieval-planner';
import type { ScanOptions } from '../options.js';
import { DEPTHS, type Depth, type ReviewMaterial } from '../reviewer-options.js';
import { VERSION } from '../version.js';
import { openCacheStore, wholeSnapshot } from './answer-cache.js';
import { readLeads } from './prepare-worker.js';
import { Retriever } from './retrieve-context.js';
import { ReviewCache } from './review-cache.js';
import { retrievedSlices, reviewSetting } from './review-material.js';
import { MODEL, openReviewSession } from './review-session.js';
import { saveWork, type Hunt } from './run-workers.js';

/** Runs before any source is read, so that a mistake is reported at once. Gives the user's leads. */
export function prepareReview({ reviewer, worker, cwd }: ScanOptions): RetrievalHypothesis[] {
  if (reviewer === undefined) return [];
  if (worker !== undefined) {
    throw new BugHunterError('invalid-option', 'A scan cannot have both a model and a worker.', {
      hint: 'Run one scan for each.',
    });
  }
  if (!DEPTHS.includes(reviewer.depth ?? 'full')) {
    throw new BugHunterError('invalid-option', `depth is ${JSON.stringify(reviewer.depth)}.`, {
      hint: `Give ${DEPTHS.join(' or ')}.`,
    });
  }
  return readLeads(cwd, reviewer.hypothesesFile);
}

/** For each chunk that lacks the model's evidence: Hunter, Skeptic, Referee, commit. */
export async function runModelReview(
  leads: readonly RetrievalHypothesis[],
  hunt: Hunt,
  options: ScanOptions,
): Promise<void> {
  const { reviewer, signal, now, onProgress } = options;
  if (reviewer === undefined) return;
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
    setting: await reviewSetting(hunt, leads, reviewer),
    context: (chunk) => retrievedSlices(hunt, leads, retriever, chunk),
  };
  const session = openReviewSession(run, {
    ...{ ...material, maxRetries, backoffMs, leaseMs, now },
    cache: openCache(hunt, options),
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
  options: ScanOptions,
): ReviewCache | undefined {
  const { reviewer, toolVersion: protocolVersion = VERSION } = options;
  const opened = openCacheStore(repository, policy.cachePolicy, options);
  if (!opened || !reviewer) return undefined;
  const { store, directory } = opened;
  return new ReviewCache({
    ...{ store, run, protocolVersion, notices: repository.notices },
    identity: (role) => reviewer.backEnd.identity(role),
    hashOf: (path) => sources.all.get(path)?.hash,
    indexHash: reviewer.unseenReads ? wholeSnapshot(repository, directory, options) : undefined,
  });
}

/** Adds what a model read. A few slices do not cover a file that nobody else has analysed. */
export function withModelReads(files: FileCoverage[], run: Run, depth: Depth): FileCoverage[] {
  const answered = run.tasks().filter(({ state }) => state === 'answered');
  const shown = new Set(answered.flatMap(({ basis }) => basis?.reads ?? []));
  return files.map((file): FileCoverage => {
    const { hunters = [], path, outcome } = file;
    if (depth === 'full' && hunters.includes(MODEL)) return { ...file, modelRead: 'whole' };
    if (!shown.has(path)) return file;
    const alone = outcome === 'scanned' && hunters.every((hunter) => hunter === MODEL);
    const limit = { outcome: 'limited', reason: 'depth-findings' } as const;
    return { ...file, ...(alone && limit), modelRead: 'part' };
  });
}
