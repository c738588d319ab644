import { createRequire } from 'node:module';
import { Piscina } from 'piscina';
import { blame, setupFailure } from './examine.js';
import type { FileBytes, Outcome } from './examine.js';
import { leaveOut } from './file-step.js';
import type { LeftOutFile, ProcessOptions } from './file-step.js';
import type { PoolAnswer, PoolTask } from './pool-worker.js';

/** The main thread's stack plus Node's reserve, so that "too deep" means the same in both. */
const STACK_MB = (984 + 192) / 1024;

/** Worker threads. One that dies is replaced, and only the file that killed it is lost. */
export class FilePool<T> {
  private readonly pool: Piscina<PoolTask, PoolAnswer<T>>;
  private closed = false;

  constructor(
    threads: number,
    private readonly options: ProcessOptions<T> & { maxFileBytes: number },
  ) {
    this.pool = new Piscina({
      filename: createRequire(import.meta.url).resolve('#pool-worker'),
      minThreads: threads,
      maxThreads: threads,
      resourceLimits: {
        maxOldGenerationSizeMb: options.workerHeapMb ?? 2048,
        stackSizeMb: STACK_MB,
      },
      recordTiming: false,
    });
    // An error between tasks costs no file, and Piscina replaces the thread.
    this.pool.on('error', () => undefined);
  }

  async examine(files: readonly FileBytes[]): Promise<Outcome<T>[]> {
    const { step, maxFileBytes, countTokens, signal, workerTimeoutMs = 120_000 } = this.options;
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, workerTimeoutMs);
    let answer: PoolAnswer<T>;
    try {
      signal?.throwIfAborted();
      signal?.addEventListener('abort', abort);
      answer = await this.pool.run(
        { module: step?.module, maxFileBytes, countTokens, files },
        { signal: stop.signal },
      );
    } catch (error) {
      signal?.throwIfAborted();
      if (this.closed) throw error;
      if (files.length === 1) return files.map((file) => explain(file, error, stop.signal.aborted));
      const outcomes: Outcome<T>[] = [];
      for (const file of files) outcomes.push(...(await this.examine([file])));
      return outcomes;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
    if ('setupError' in answer) throw setupFailure(answer.setupError);
    return answer.outcomes;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.pool.destroy();
  }
}

function explain(file: FileBytes, error: unknown, timedOut: boolean): LeftOutFile {
  if (timedOut) return leaveOut(file, 'failed', 'timed-out', 'its worker thread hung');
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'ERR_WORKER_OUT_OF_MEMORY') {
    return leaveOut(file, 'failed', 'out-of-memory', 'its worker thread ran out of memory');
  }
  return blame(file, error);
}
