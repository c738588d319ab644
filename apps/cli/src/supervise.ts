import { constants } from 'node:os';
import type { Observer } from '@bug-hunter/engine';
import { progressTerminal } from './heap-watch.js';
import { ProgressLine } from './progress-line.js';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;
/** One Ctrl-C arrives twice: from the terminal, and from the process that watches this one. */
const ECHO_MS = 500;

export interface Controls {
  signal: AbortSignal;
  onProgress: Observer;
}

/**
 * Runs `work` with a progress line and with Ctrl-C as its abort signal. An interrupted run gives
 * `undefined`, having set the exit code and said how to go on.
 */
export async function supervise<T>(
  work: (controls: Controls) => Promise<T>,
): Promise<T | undefined> {
  const { stderr, env } = process;
  const terminal = env['TERM'] === 'dumb' ? undefined : progressTerminal();
  const line = terminal && new ProgressLine(terminal, Date.now);
  const controller = new AbortController();
  let runId: string | undefined;

  const stopListening = (): void => SIGNALS.forEach((name) => process.off(name, interrupt));
  const interrupt = (name: NodeJS.Signals): void => {
    if (controller.signal.aborted) return;
    // With no listener left, a second Ctrl-C ends the process at once; the ledger survives that.
    setTimeout(stopListening, ECHO_MS).unref();
    process.exitCode = 128 + constants.signals[name];
    line?.erase();
    stderr.write(
      runId === undefined
        ? 'Interrupted before anything was saved. To go on, run the same command again.\n'
        : `Interrupted. To go on, run the same command with --resume ${runId}\n`,
    );
    controller.abort();
  };
  SIGNALS.forEach((name) => process.on(name, interrupt));

  try {
    const result = await work({
      signal: controller.signal,
      onProgress(event): void {
        if (event.type === 'run') runId = event.id;
        if (!controller.signal.aborted) line?.show(event);
      },
    });
    return controller.signal.aborted ? undefined : result;
  } catch (error) {
    if (controller.signal.aborted) return undefined;
    throw error;
  } finally {
    if (!controller.signal.aborted) stopListening();
    line?.erase();
  }
}

/** Runs synchronous `work` to its end: with no listener, Ctrl-C would end the process at any point. */
export function uninterrupted(work: () => void): void {
  const ignore = (): void => undefined;
  SIGNALS.forEach((name) => process.on(name, ignore));
  try {
    work();
  } finally {
    SIGNALS.forEach((name) => process.off(name, ignore));
  }
}
