import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { ScanReply, ScanRequest } from './scan-process.js';
import type { Part, Scan, Scanner } from './scan.js';

/** Keeps the engine loaded in one process, which is replaced after a crash or a timeout. */
export class EngineScanner implements Scanner {
  private child: ChildProcess | undefined;

  constructor(
    private readonly script: URL,
    private readonly timeoutMs: number,
    private readonly signal: AbortSignal,
  ) {}

  async scan(folder: string, scratch: string, { change }: Part = {}): Promise<Scan> {
    this.signal.throwIfAborted();
    if (!this.child?.connected) {
      this.child = fork(this.script, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    }
    const child = this.child;
    const listening = new AbortController();
    const { signal } = listening;
    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      this.close();
    }, this.timeoutMs);
    this.signal.addEventListener('abort', () => this.close(), { signal });
    try {
      child.send({ folder, scratch, change } satisfies ScanRequest);
      const reply = await Promise.race([
        once(child, 'message', { signal }).then(([message]) => message as ScanReply),
        once(child, 'exit', { signal }).then(([code, killedBy]): ScanReply => {
          const crash = `the scan crashed (${killedBy ?? `exit code ${code}`})`;
          return { error: timedOut ? `timed out after ${this.timeoutMs / 1000} s` : crash };
        }),
      ]);
      if ('error' in reply) throw new Error(reply.error);
      return reply.scan;
    } finally {
      clearTimeout(timer);
      listening.abort();
    }
  }

  close(): void {
    this.child?.kill('SIGKILL');
    this.child = undefined;
  }
}
