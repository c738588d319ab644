import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Environment } from '@bug-hunter/subprocess';
import type { ScopeOptions } from './options.js';
import type { Observer } from './progress.js';

/** What the calling process lends a command. None of it decides what is found. */
export interface Host {
  cwd: string;
  env: Environment;
  threads: number | undefined;
  signal: AbortSignal | undefined;
  onProgress: Observer;
  now: () => number;
}

export function hostOf(options: ScopeOptions): Host {
  const { cwd, env = {}, threads, signal, onProgress = () => undefined, now = Date.now } = options;
  return { cwd, env, threads, signal, onProgress, now };
}

/** Throws if the work was aborted. Ctrl-C is only heard when the event loop turns, so it waits. */
export async function checkpoint(signal: AbortSignal | undefined): Promise<void> {
  await nextTurn();
  signal?.throwIfAborted();
}
