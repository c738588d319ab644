import { BugHunterError } from '@bug-hunter/contracts';
import type { ModelBackEnd, TaskFailure, TaskPrompt } from '@bug-hunter/contracts/internal';
import { takeAnswer, type Progress } from './check-entries.js';
import type { Lesson } from './lesson.js';
import { ANSWER_JSON_SCHEMA } from './read-answer.js';
import { retryText, taskOf } from './task.js';

const ATTEMPTS = 2;

/** Asks once, and once more for what was refused. */
export async function askModel(
  lesson: Lesson,
  start: Progress,
  backEnd: ModelBackEnd,
  { signal, keep }: { signal: AbortSignal; keep(progress: Progress): void },
): Promise<Progress> {
  const task = taskOf(lesson);
  let progress = start;
  let failure: TaskFailure | undefined;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const problems = progress.refused.map(({ entry, why }) => `${entry}: ${why}`);
    const prompt: TaskPrompt = {
      // The role picks the endpoint. Usage goes by the task's.
      role: 'hunter',
      promptVersion: 'learn-1',
      system: task.instructions,
      user: retryText(task, failure ? [`The whole answer: ${failure.detail}`] : problems),
      answerSchema: ANSWER_JSON_SCHEMA,
      tools: [],
      maxToolCalls: 0,
    };
    const lease = { id: 'learn', chunkId: 'learn', role: 'learner', files: [], attempt };
    const reply = await backEnd.answer({ ...lease, lastFailure: failure }, prompt, signal);
    signal.throwIfAborted();
    const taken =
      'failure' in reply
        ? reply.failure
        : await takeAnswer(lesson, progress, reply.answer).catch(asFailure);
    if ('detail' in taken) {
      failure = { ...taken, detail: lesson.secrets.mask(taken.detail) };
      if (failure.reason.startsWith('budget-')) break;
      continue;
    }
    // An entry that the model has mended was still refused as it first stood.
    const refused = new Map([...progress.refused, ...taken.refused].map((one) => [one.entry, one]));
    progress = { ...taken, refused: [...refused.values()] };
    failure = undefined;
    // What was paid for is saved, whatever becomes of the next call.
    keep(progress);
    if (taken.refused.length === 0) break;
  }
  return { ...progress, failure };
}

function asFailure(error: unknown): TaskFailure {
  if (!BugHunterError.is(error) || error.code !== 'invalid-answer') throw error;
  return { reason: 'rejected', detail: error.message };
}
