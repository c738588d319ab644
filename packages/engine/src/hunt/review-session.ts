import type { Task } from '@bug-hunter/contracts';
import type { Run } from '@bug-hunter/core-state';
import { drive, openModelReview } from '@bug-hunter/review';
import type { DriveOptions, Question, Review, ReviewOptions } from '@bug-hunter/review';
import type { Setting, Slice } from '@bug-hunter/review';
import { MODEL } from '../hunters.js';
import type { ReviewSession } from '../reviewer-options.js';
import { isStrayClaim } from './leads.js';
import type { ReviewCache } from './review-cache.js';

const MOST_NOTE_CHARACTERS = 4_000;

export interface SessionOptions extends Omit<ReviewOptions, 'hunter'> {
  setting: Setting;
  /** What the Hunter is shown beside a chunk. */
  context(chunk: { id: string; files: readonly string[] }): Promise<readonly Slice[]>;
  cache?: ReviewCache;
  driving?: Omit<DriveOptions, 'answer' | 'recall'>;
}

/** Joins the roles to retrieval and the cache. All of its state is in the run. */
export function openReviewSession(run: Run, options: SessionOptions): ReviewSession {
  const { setting, cache, driving } = options;
  const roles = openModelReview(run, setting, { ...options, hunter: MODEL });
  const contexts = new Map<string, Promise<readonly Slice[]>>();

  const notesFor = (chunkId: string): string[] => {
    const facts = cache?.facts(chunkId);
    const claims = run.hypotheses(chunkId).filter(isStrayClaim);
    return [
      ...(facts ? [JSON.stringify(facts)] : []),
      ...claims.map(({ file, lines, claim }) => `${file}:${lines} ${claim}`),
    ].map((note) => note.slice(0, MOST_NOTE_CHARACTERS));
  };

  const ask = async (task: Task): Promise<Question> => {
    const { chunkId: id, files } = task;
    const hunts = task.role === 'hunter' && setting.depth === 'full';
    if (hunts && !contexts.has(id)) contexts.set(id, options.context({ id, files }));
    const input = hunts ? { context: await contexts.get(id), notes: notesFor(id) } : {};
    const question = roles.ask(task, input);
    if (cache) roles.note(task, { question: cache.key(question) });
    return question;
  };

  const inner = roles.review;
  const review: Review = {
    nextTask: inner.nextTask.bind(inner),
    reuse: inner.reuse.bind(inner),
    fail: inner.fail.bind(inner),
    requeue: inner.requeue.bind(inner),
    abandon: inner.abandon.bind(inner),
    salvage: inner.salvage.bind(inner),
    // Cached at once: an answer that was paid for outlives a run that is killed or given up.
    submit(lease, answer) {
      const submission = inner.submit(lease, answer);
      const task = submission.status === 'accepted' ? run.task(lease.id) : undefined;
      if (task) cache?.keep(task);
      return submission;
    },
  };

  const prompt: ReviewSession['prompt'] = async (task) => (await ask(task)).prompt;
  const recall = async (task: Task): Promise<unknown> => {
    const hit = cache?.answer(cache.key(await ask(task)), roles);
    if (hit) roles.note(task, { reads: hit.reads });
    return hit?.answer;
  };
  return {
    ...{ run, review, prompt, recall },
    drive: (backEnd, changes) =>
      drive(review, {
        ...driving,
        recall,
        answer: async (task, stop) => backEnd.answer(task, await prompt(task), stop),
        ...changes,
      }),
  };
}
