import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Outcome, Project } from './examine.js';

export interface Caps {
  /** Processor time, which a busy machine does not stretch. */
  seconds: number;
  megabytes: number;
}

export type Measured = Outcome & { seconds: number };

/** That of Node's main thread, the smallest on which a scan runs. */
const STACK_MEGABYTES = 1.15;
/** Loading the parsers is no part of any input's time. */
const WARM_UP: Project = { 'a.js': 'f(1)', 'a.py': 'f(1)' };

function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Examines projects in a thread, which is replaced when one of them goes over a cap. */
export class CappedThread {
  private worker: Worker | undefined;

  constructor(private readonly caps: Caps) {}

  async examine(project: Project): Promise<Measured> {
    const worker = (this.worker ??= await this.start());
    const before = processorSeconds();
    const late = new AbortController();
    const watch = setInterval(() => {
      if (processorSeconds() - before > this.caps.seconds) late.abort();
    }, 100);
    try {
      worker.postMessage(project);
      const [outcome] = (await once(worker, 'message', { signal: late.signal })) as [Outcome];
      return { ...outcome, seconds: processorSeconds() - before };
    } catch (error) {
      await this.close();
      const fault = late.signal.aborted ? `over ${this.caps.seconds} s` : String(error);
      return { faults: [fault], isRefused: false, seconds: processorSeconds() - before };
    } finally {
      clearInterval(watch);
    }
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
    this.worker = undefined;
  }

  private async start(): Promise<Worker> {
    const worker = new Worker(new URL('./examine-worker.js', import.meta.url), {
      resourceLimits: { maxOldGenerationSizeMb: this.caps.megabytes, stackSizeMb: STACK_MEGABYTES },
    });
    worker.postMessage(WARM_UP);
    await once(worker, 'message');
    return worker;
  }
}
