import { createExaminer } from './examine.js';
import type { Examiner, FileBytes, Outcome } from './examine.js';

export interface PoolTask {
  module: string | undefined;
  maxFileBytes: number;
  countTokens: boolean | undefined;
  files: readonly FileBytes[];
}

export type PoolAnswer<T> = { outcomes: Outcome<T>[] } | { setupError: string };

/** A thread serves one pool, so every task names the same step and limit. */
function createHandler(): (task: PoolTask) => Promise<PoolAnswer<unknown>> {
  let examiner: Examiner<unknown> | undefined;
  return async ({ module, maxFileBytes, countTokens, files }) => {
    examiner ??= createExaminer(
      module === undefined ? undefined : { module },
      maxFileBytes,
      countTokens,
    );
    try {
      const outcomes: Outcome<unknown>[] = [];
      for (const file of files) outcomes.push(await examiner(file));
      return { outcomes };
    } catch (error) {
      return { setupError: (error as Error).message };
    }
  };
}

export default createHandler();
