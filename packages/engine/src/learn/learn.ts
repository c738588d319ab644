import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BugHunterError, type UsageReport } from '@bug-hunter/contracts/internal';
import { writeFileSafely } from '@bug-hunter/sources';
import type { ModelWorker } from '@bug-hunter/workers';
import type { BudgetOptions } from '../budgeted-reviewer.js';
import { failures } from '../coverage.js';
import { openFixModel } from '../fix-model.js';
import type { ScopeOptions } from '../options.js';
import { openRepository } from '../stages/open-repository.js';
import type { Survey } from '../survey.js';
import { askModel } from './ask-model.js';
import { takeAnswer, type Progress } from './check-entries.js';
import { effectOf, type LearnEffect } from './effect.js';
import { LEARNED_FILE, nameOf } from './learned-file.js';
import { openLesson, type Lesson } from './lesson.js';
import type { Refusal } from './read-answer.js';
import { taskOf, type LearnTask } from './task.js';

type Scope = Omit<ScopeOptions, 'outDir'>;

/** Takes an answer to `learnTask`, which nobody has checked yet, or a model to ask. */
export type LearnOptions = Scope &
  ({ answer: unknown } | { model: BudgetOptions & { worker: ModelWorker } });

export interface LearnReport extends LearnEffect {
  schemaVersion: 1;
  /** From the root. It is written only when an entry is accepted. */
  file: string;
  accepted: { entry: string; reason: string }[];
  refused: Refusal[];
  usage?: UsageReport | undefined;
}

/** What a model or a coding agent is asked. It writes only the cache. */
export function learnTask(options: Scope): Promise<Survey<LearnTask>> {
  return inLesson(options, (lesson) => Promise.resolve({ artifact: taskOf(lesson) }));
}

/** Checks each entry of an answer against the code, and adds those that pass to the learned file. */
export async function learn(options: LearnOptions): Promise<Survey<LearnReport>> {
  const { signal = new AbortController().signal } = options;
  const model = 'model' in options ? await openFixModel(options.model) : undefined;
  return inLesson(options, async (lesson, root) => {
    const { before, config, secrets } = lesson;
    const keep = ({ learned, accepted }: Progress): void => {
      if (accepted.length === 0) return;
      writeFileSafely(root, join(root, LEARNED_FILE), `${JSON.stringify(learned, null, 2)}\n`);
    };
    const start = { learned: config.learned, analysis: before, accepted: [], refused: [] };
    const end: Progress = model
      ? await askModel(lesson, start, model.backEnd, { signal, keep })
      : await takeAnswer(lesson, start, 'answer' in options ? options.answer : undefined);
    if (!model) keep(end);
    secrets.learn(end.analysis);
    const artifact: LearnReport = {
      schemaVersion: 1,
      file: LEARNED_FILE,
      accepted: end.accepted.map((one) => ({ entry: nameOf(one), reason: one.reason })),
      refused: end.refused,
      ...effectOf(before, end.analysis, secrets.mask),
      usage: model?.usage(),
    };
    return { artifact, failure: end.failure?.detail };
  });
}

async function inLesson<T>(
  options: Scope,
  work: (lesson: Lesson, root: string) => Promise<{ artifact: T; failure?: string | undefined }>,
): Promise<Survey<T>> {
  const repository = await openRepository({ ...options, outDir: false });
  const { snapshot, config, cache, notices } = repository;
  const { root } = snapshot;
  if (config.learned === undefined && existsSync(join(root, LEARNED_FILE))) {
    const message = `${LEARNED_FILE} cannot be read: Git ignores it, or it is not a file.`;
    const hint = 'Let Git track it, or remove it. Its entries would be lost otherwise.';
    throw new BugHunterError('invalid-config', message, { hint });
  }
  try {
    const lesson = await openLesson(repository);
    const { artifact, failure } = await work(lesson, root);
    const hide = (texts: readonly string[]): string[] => texts.map((t) => lesson.secrets.mask(t));
    notices.splice(0, Infinity, ...hide([...notices, ...(lesson.before.learned?.notices ?? [])]));
    const unanswered = failure === undefined ? [] : [`The model gave no answer: ${failure}`];
    const incompleteReasons = hide([...failures(lesson.sources.leftOut), ...unanswered]);
    return { artifact, root, notices, incompleteReasons };
  } finally {
    cache.save();
  }
}
