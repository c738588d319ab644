import { setImmediate as nextTurn } from 'node:timers/promises';

/** Throws if the work was aborted. Ctrl-C is only heard when the event loop turns, so it waits. */
export async function checkpoint(signal: AbortSignal | undefined): Promise<void> {
  await nextTurn();
  signal?.throwIfAborted();
}
