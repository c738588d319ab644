import { createTokenCounter, type TokenCounter } from './token-counter.js';
import { TokenThread } from './token-thread.js';

export interface Uncounted {
  file: { tokens: number };
  text: string;
}

/** Counts the tokens of files. It takes half a second to load, so one serves all of a scan's reads. */
export class Tokeniser {
  private thread: TokenThread | undefined;
  private counter: TokenCounter | undefined;
  private waiting: Uncounted[] = [];

  /** From now on it counts on a thread of its own, so that parsing need not wait. */
  useThread(): void {
    if (!this.counter && this.waiting.length === 0) this.thread ??= TokenThread.start();
  }

  add(files: readonly Uncounted[]): void {
    this.waiting.push(...files);
    this.thread?.add(files.map(({ text }) => text));
  }

  /** Sets `tokens` of each file that was added. If the thread has died, they are counted here. */
  async finish(): Promise<void> {
    const files = this.waiting.splice(0);
    if (files.length === 0) return;
    const counts = await this.thread?.counts();
    if (!counts) this.counter ??= await createTokenCounter();
    for (const [at, { file, text }] of files.entries()) {
      file.tokens = counts?.[at] ?? this.counter?.count(text) ?? 0;
    }
  }

  close(): void {
    this.thread?.close();
    this.counter?.close();
  }
}
