import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';

/** A thread that counts the tokens of texts. */
export class TokenThread {
  private readonly ended: Promise<undefined>;

  private constructor(private readonly worker: Worker) {
    const nothing = (): undefined => undefined;
    this.ended = once(worker, 'exit').then(nothing, nothing);
  }

  /** Undefined where no thread can be started. */
  static start(): TokenThread | undefined {
    try {
      return new TokenThread(new Worker(createRequire(import.meta.url).resolve('#token-worker')));
    } catch {
      return undefined;
    }
  }

  add(texts: readonly string[]): void {
    this.worker.postMessage(texts);
  }

  /** Those of the texts since the last call; nothing if the thread has died. */
  counts(): Promise<number[] | undefined> {
    this.worker.postMessage(null);
    const answer = once(this.worker, 'message').then(([counts]) => counts as number[]);
    return Promise.race([answer, this.ended]).catch(() => undefined);
  }

  close(): void {
    void this.worker.terminate();
  }
}
