import { createRequire } from 'node:module';
import { Piscina } from 'piscina';
import { refusal } from './problem.js';
import type { ScoreJob, ScoreOutcome } from './score-worker.js';

const MOST_WAITING: number = 8;
const SECONDS: number = 30;
const MEMORY_MB: number = 512;

/** Scores one job at a time in a thread, within limits, so that no input holds up other requests. */
export class Scorer {
  readonly #pool: Piscina<ScoreJob, ScoreOutcome> = new Piscina({
    filename: createRequire(import.meta.url).resolve('#score-worker'),
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: 60_000,
    resourceLimits: { maxOldGenerationSizeMb: MEMORY_MB },
  });
  #last: Promise<unknown> = Promise.resolve();
  #waiting: number = 0;

  /** The report as JSON. `load` is called at the job's turn, so only one is in memory. */
  score(load: () => Promise<ScoreJob>): Promise<string> {
    if (this.#waiting >= MOST_WAITING) {
      throw refusal('scorer-busy', `${MOST_WAITING} requests wait for the scorer.`, 'Try later.');
    }
    this.#waiting += 1;
    const result = this.#last.then(async () => this.#run(await load()));
    this.#last = result.catch(() => undefined).finally(() => (this.#waiting -= 1));
    return result;
  }

  close(): Promise<void> {
    return this.#pool.destroy();
  }

  async #run(job: ScoreJob): Promise<string> {
    const signal = AbortSignal.timeout(SECONDS * 1000);
    const outcome = await this.#pool
      .run(job, { signal })
      .catch((error: NodeJS.ErrnoException): ScoreOutcome => {
        if (!signal.aborted && error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
        const message = `Scoring needs more than ${SECONDS} seconds or ${MEMORY_MB} MB.`;
        return { message, hint: 'Run bug-hunter benchmark score on the files.' };
      });
    if ('report' in outcome) return outcome.report;
    throw refusal('cannot-score', outcome.message, outcome.hint);
  }
}
