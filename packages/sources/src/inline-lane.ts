import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { decode } from '@bug-hunter/contracts';
import { textToReview } from './embedded/index.js';
import { createExaminer, type Examiner, type FileBytes, type Outcome } from './examine.js';
import type { ProcessOptions } from './file-step.js';
import { Tokeniser, type Uncounted } from './tokeniser.js';

/** A process that scans many tiny projects does better to load the tokeniser only once. */
const FILES_FOR_TOKEN_THREAD = 32;

/** The calling thread's share of the files. */
export class InlineLane<T> {
  private readonly examiner: Examiner<T>;
  private readonly tokens: Tokeniser | undefined;
  private readonly ownsTokens: boolean;

  constructor(
    files: number,
    private readonly besideWorkers: boolean,
    options: ProcessOptions<T> & { maxFileBytes: number },
  ) {
    const { step, threads, maxFileBytes, countTokens = true } = options;
    const hasSpareCore = threads !== 1 && availableParallelism() > 1;
    const hasOtherWork = step !== undefined && files >= FILES_FOR_TOKEN_THREAD;
    this.tokens = countTokens ? (options.tokeniser ?? new Tokeniser()) : undefined;
    this.ownsTokens = options.tokeniser === undefined;
    if (hasSpareCore && hasOtherWork) this.tokens?.useThread();
    this.examiner = createExaminer(step, maxFileBytes, false);
  }

  /** The outcomes may lack their `tokens` until `finish` is done. */
  async examine(files: readonly FileBytes[]): Promise<Outcome<T>[]> {
    const outcomes: Outcome<T>[] = [];
    const uncounted: Uncounted[] = [];
    for (const file of files) {
      const outcome = await this.examiner(file);
      outcomes.push(outcome);
      if (this.tokens && !('outcome' in outcome)) {
        const text = textToReview(file.path, decode(file.bytes).text);
        uncounted.push({ file: outcome, text });
      }
      // A worker gets its next batch only when the event loop turns.
      if (this.besideWorkers) await nextTurn();
    }
    this.tokens?.add(uncounted);
    return outcomes;
  }

  async finish(): Promise<void> {
    await this.tokens?.finish();
  }

  close(): void {
    if (this.ownsTokens) this.tokens?.close();
  }
}
