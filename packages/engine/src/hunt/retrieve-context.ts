import { planRetrieval, type RetrievalOptions } from '@bug-hunter/retrieval-planner';
import type { RetrievalHypothesis, RetrievalPlan } from '@bug-hunter/retrieval-planner';
import { createTokenCounter, type TokenCounter } from '@bug-hunter/sources';
import type { Sources } from '../stages/read-sources.js';

/** Plans what a worker reads: its chunk whole, then the slices of other files that bear on it. */
export class Retriever {
  private counter: Promise<TokenCounter> | undefined;

  constructor(
    private readonly repository: Pick<RetrievalOptions, 'root' | 'index' | 'now'>,
    private readonly sources: Sources,
    private readonly budgets: RetrievalPlan['budgets'],
  ) {}

  async plan(
    files: readonly string[],
    hypotheses: readonly RetrievalHypothesis[],
  ): Promise<RetrievalPlan> {
    const { sources, budgets } = this;
    const own = files.reduce((sum, path) => sum + (sources.all.get(path)?.tokens ?? 0), 0);
    const options: RetrievalOptions = {
      ...this.repository,
      // The budgets are for what lies beside the chunk: a full chunk would leave no room otherwise.
      maxTokens: budgets.maxTokens + own,
      maxFiles: budgets.maxFiles + files.length,
      dependencyHops: budgets.dependencyHops,
      hypotheses,
      mandatoryFiles: files,
    };
    const whole = planRetrieval(options);
    // Only slices need the tokenizer, which is slow to load.
    if (
      hypotheses.length === 0 &&
      whole.selectedFileCount + whole.omittedFileCount === files.length
    ) {
      return whole;
    }
    const counter = await (this.counter ??= createTokenCounter());
    return planRetrieval({
      ...options,
      readSource: (path) => sources.all.get(path)?.result.text,
      countTokens: (text) => counter.count(text),
    });
  }

  async close(): Promise<void> {
    (await this.counter)?.close();
  }
}
