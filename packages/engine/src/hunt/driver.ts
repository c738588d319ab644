import { resolve } from 'node:path';
import { readJsonFile } from '@bug-hunter/contracts';
import type { Run } from '@bug-hunter/core-state';
import { hypothesesSchema } from '@bug-hunter/retrieval-planner';
import type { Host } from '../host.js';
import type { ScanOptions } from '../options.js';
import { AnswerCache, type Keeping } from './answer-cache.js';
import { commandReviewer } from './command-reviewer.js';
import type { Hunt, Means, Reviewer } from './hunt.js';
import { leadsFor } from './leads.js';
import { modelReviewer } from './model-reviewer.js';
import { Retriever } from './retrieve-context.js';
import { saveWork } from './save-work.js';
import { spareUntouched } from './spare-untouched.js';

/** Reviews the chunks that lack the reviewer's evidence. */
export type Driver = (hunt: Omit<Hunt, 'leads'>) => Promise<void>;

/** Runs before any source is read, so that a mistake is reported at once. */
export function prepareDriver(
  { worker, reviewer: model }: Pick<ScanOptions, 'worker' | 'reviewer'>,
  keeping: Keeping | undefined,
  host: Host,
): Driver | undefined {
  const reviewer = worker ? commandReviewer(worker, host) : model && modelReviewer(model, host);
  if (reviewer === undefined) return undefined;
  const name = reviewer.settings.hypothesesFile;
  const leads =
    name === undefined ? [] : readJsonFile(resolve(host.cwd, name), hypothesesSchema, { name });
  return (hunt) => review({ ...hunt, leads }, reviewer, keeping);
}

async function review(hunt: Hunt, reviewer: Reviewer, keeping: Keeping | undefined): Promise<void> {
  const { run, repository, sources, index, policy, leads } = hunt;
  const { signal, now, onProgress } = repository.host;
  const { name, settings } = reviewer;
  const { snapshot, notices } = repository;
  spareUntouched(run, hunt, name);
  const total = run.pendingChunks(name).length;
  const tell = (): void => {
    const done = total - run.pendingChunks(name).length;
    onProgress({ type: 'stage', stage: 'hunt', done, total });
  };
  const cache = keeping && new AnswerCache(hunt, reviewer, keeping);
  // At this depth no code is sent twice, so only what a lead cites goes beside a file.
  const budgets = {
    ...policy.retrievalPolicy,
    ...(hunt.depth === 'routes' && { dependencyHops: 0 }),
  };
  const retriever = new Retriever({ root: snapshot.root, index, now }, sources, budgets);
  const { concurrency = 4, failFast } = settings;
  const reusedBefore = reusedAnswers(run);
  const plans: Means['plans'] = {};
  tell();
  try {
    const driving = { concurrency, failFast, signal, onReply: tell };
    await reviewer.conduct(hunt, { retriever, cache, driving, plans });
  } finally {
    await retriever.close();
    cache?.flush();
    saveWork(hunt, plans, name);
  }
  const reused = reusedAnswers(run) - reusedBefore;
  if (reused > 0) notices.push(`The cache held ${reused} of the ${name}'s answers.`);
  const scope = run.chunks.flatMap(({ files }) => files);
  const unused = leads.length - leadsFor(hunt, scope).length;
  if (unused > 0) {
    notices.push(`${unused} of ${leads.length} given hypotheses name no scanned file.`);
  }
}

function reusedAnswers(run: Run): number {
  return run.tasks().filter(({ attempts }) => attempts.at(-1)?.outcome === 'reused').length;
}
