import type { StoredTask, Task } from '@bug-hunter/contracts/internal';
import type { Run } from '@bug-hunter/core-state';
import { drive, openModelReview } from '@bug-hunter/review';
import type { DriveOptions, Review, ReviewOptions, Setting } from '@bug-hunter/review';
import type { Question, Slice } from '@bug-hunter/review/internal';
import { MODEL } from '../hunters.js';
import type { ReviewSession } from '../reviewer-options.js';
import { factsOf, type AnswerCache } from './answer-cache.js';
import { isStrayClaim } from './leads.js';

const MOST_NOTE_CHARACTERS = 4_000;
const MOST_FACT_CHARACTERS = 1_200;

export interface SessionOptions extends Omit<ReviewOptions, 'hunter'> {
  setting: Setting;
  /** What the Hunter is shown beside a chunk. */
  context(chunk: { id: string; files: readonly string[] }): Promise<readonly Slice[]>;
  cache?: AnswerCache;
  driving?: Omit<DriveOptions, 'answer' | 'recall'>;
}

/** Joins the roles to retrieval and the cache. All of its state is in the run. */
export function openReviewSession(run: Run, options: SessionOptions): ReviewSession {
  const { setting, cache, driving } = options;
  const roles = openModelReview(run, setting, { ...options, hunter: MODEL });
  const contexts = new Map<string, Promise<readonly Slice[]>>();

  /** What the latest Hunters have noted, and else what one noted of the same bytes in an earlier scan. */
  const factsFor = (chunkId: string): string[] => {
    const ended = ({ attempts }: StoredTask): number => attempts.at(-1)?.endedAt ?? 0;
    const cards = run
      .tasks()
      .sort((a, b) => ended(b) - ended(a))
      .map(({ answer }) => factsOf(answer));
    const facts = [cache?.facts(chunkId), ...cards].flatMap((card) => Object.values(card ?? {}));
    const text = [...new Set(facts.flat().map(String))].join('\n');
    return text === '' ? [] : [text.slice(0, MOST_FACT_CHARACTERS)];
  };

  const strayClaims = (chunkId: string): string[] =>
    run
      .hypotheses(chunkId)
      .filter(isStrayClaim)
      .map(({ file, lines, claim }) => `${file}:${lines} ${claim}`.slice(0, MOST_NOTE_CHARACTERS));

  const ask = async (task: Task, isContinued: boolean = false): Promise<Question> => {
    const { chunkId: id, files } = task;
    const hunts = task.role === 'hunter' && setting.depth !== 'findings';
    const isByFile = hunts && setting.parts?.(id) === undefined;
    if (isByFile && !contexts.has(id)) contexts.set(id, options.context({ id, files }));
    const notes = hunts ? [...(isContinued ? [] : factsFor(id)), ...strayClaims(id)] : [];
    const question = roles.ask(task, { context: await contexts.get(id), notes });
    cache?.ask(task, { hypothesis: question.digest, promptVersion: question.prompt.promptVersion });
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
    submit(lease, answer) {
      const submission = inner.submit(lease, answer);
      if (submission.status === 'accepted') cache?.keep(lease.id);
      return submission;
    },
  };

  const prompt: ReviewSession['prompt'] = async (task, isContinued) =>
    (await ask(task, isContinued)).prompt;
  const recall = async (task: Task): Promise<unknown> => {
    if (cache) await ask(task);
    const hit = cache?.recall(task);
    if (!hit || !roles.stillHold(hit.lookups)) return undefined;
    roles.note(task, { reads: hit.reads });
    return hit.answer;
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
