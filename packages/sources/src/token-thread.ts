import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { createTokenCounter } from './token-counter.js';

export interface Uncounted {
  file: { tokens: number };
  text: string;
}

/** Counts tokens on a thread of its own, so that parsing need not wait for the tokeniser to load. */
export class TokenThread {
  private readonly files: Uncounted[] = [];
  private readonly counts: Promise<number[] | undefined>;

  private constructor(private readonly worker: Worker) {
    this.counts = Promise.race([
      once(worker, 'message').then(([counts]) => counts as number[]),
      once(worker, 'exit').then(() => undefined),
    ]).catch(() => undefined);
  }

  /** Undefined where no thread can be started. */
  static start(): TokenThread | undefined {
    try {
      return new TokenThread(new Worker(createRequire(import.meta.url).resolve('#token-worker')));
    } catch {
      return undefined;
    }
  }

  add(files: readonly Uncounted[]): void {
    this.files.push(...files);
    this.worker.postMessage(files.map(({ text }) => text));
  }

  /** Sets each file's `tokens`. If the thread has died, they are counted here. */
  async finish(): Promise<void> {
    if (this.files.length === 0) return;
    this.worker.postMessage(null);
    const counts = await this.counts;
    const counter = counts ? undefined : await createTokenCounter();
    for (const [at, { file, text }] of this.files.entries()) {
      file.tokens = counts?.[at] ?? counter?.count(text) ?? 0;
    }
    counter?.close();
  }

  close(): void {
    void this.worker.terminate();
  }
}
