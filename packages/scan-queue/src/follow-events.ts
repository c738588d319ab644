import { isUnavailable, notFound } from './errors.js';
import { hasEnded, type ScanEvent } from './scan.js';
import type { Store } from './stores/store.js';
import { pause } from './waiting.js';

/** Polling needs no connection of its own, and misses nothing across a restart of the database. */
const POLL_MS = 250;

export async function* followEvents(
  store: Store,
  id: string,
  after: number,
  stopped: () => boolean,
): AsyncGenerator<ScanEvent> {
  let seen = false;
  while (!stopped()) {
    try {
      const entry = await store.read(id);
      if (entry === undefined && !seen) throw notFound();
      if (entry === undefined) return;
      seen = true;
      const fresh = entry.lastEvent > after ? await store.events(id, after) : [];
      // Later ones wait for the next read, which knows whether they end the scan.
      yield* fresh.filter((event) => event.id <= entry.lastEvent);
      after = Math.max(after, entry.lastEvent);
      if (hasEnded(entry.scan.status)) return;
    } catch (error) {
      if (!isUnavailable(error)) throw error;
    }
    await pause(POLL_MS);
  }
}
