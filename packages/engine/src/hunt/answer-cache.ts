import { factCardSchema } from '@bug-hunter/contracts';
import type { FactCard, Task } from '@bug-hunter/contracts';
import type { Run } from '@bug-hunter/core-state';
import { evidenceKey } from '@bug-hunter/evidence-cache';
import type { EvidenceDescriptor } from '@bug-hunter/evidence-cache';
import { z } from 'zod';
import type { ScanOptions } from '../options.js';
import type { Policy } from '../stages/choose-policy.js';
import type { Repository } from '../stages/open-repository.js';
import type { Sources } from '../stages/read-sources.js';
import { VERSION } from '../version.js';
import { openCacheStore, wholeSnapshot } from './answer-store.js';

export interface AnswerCache {
  answer(task: Task): unknown;
  /** The fact card of the same bytes, however the rest of the repository has changed. */
  facts(task: Task): FactCard | undefined;
  /** Stores the ledger's answers to these tasks, unless the repository changed under the workers. */
  keep(tasks: readonly Task[]): void;
}

/** What a task's answer rests on beside the repository. */
export type Question = (task: Task) => Pick<EvidenceDescriptor, 'hypothesis' | 'options' | 'model'>;

export function openAnswerCache(
  run: Run,
  repository: Repository,
  { all }: Sources,
  limits: Policy['cachePolicy'],
  asked: Question,
  options: ScanOptions,
): AnswerCache | undefined {
  const { toolVersion = VERSION } = options;
  const opened = openCacheStore(repository, limits, options);
  if (opened === undefined) return undefined;
  const { store: cache, directory } = opened;
  const { notices } = repository;
  const digest = (): string => wholeSnapshot(repository, directory, options);
  const indexHash = digest();

  const about = ({ files }: Task): Omit<EvidenceDescriptor, 'role'> => ({
    protocolVersion: toolVersion,
    sources: files.map((path) => ({ path, hash: all.get(path)?.hash ?? '' })),
  });
  const answerKey = (task: Task): string =>
    evidenceKey({ ...about(task), ...asked(task), role: task.role, indexHash });
  const factsKey = (task: Task): string =>
    evidenceKey({ ...about(task), role: 'fact-card', model: asked(task).model });

  return {
    answer: (task) => cache.get(answerKey(task), z.json()),
    facts: (task) => cache.get(factsKey(task), factCardSchema),
    keep(tasks): void {
      if (tasks.length === 0) return;
      if (run.verify().length > 0 || digest() !== indexHash) {
        notices.push('No answer was cached: the repository changed while the workers ran.');
        return;
      }
      const results = tasks.flatMap((task) => {
        const answer = run.task(task.id)?.answer;
        if (answer === undefined) return [];
        const { facts } = z.object({ facts: factCardSchema.optional() }).parse(answer);
        const stored = cache.set(answerKey(task), answer);
        return facts ? [stored, cache.set(factsKey(task), facts)] : [stored];
      });
      const refused = results.find((result) => !result.stored);
      if (refused) notices.push(`Some answers were not cached: ${refused.reason}`);
    },
  };
}
