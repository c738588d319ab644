import type { Run } from '@bug-hunter/core-state';
import type { ScanOptions } from '../options.js';
import type { Plan } from './plan-chunks.js';
import { MODEL } from './review-session.js';
import { WORKER } from './run-workers.js';

/** Settles, for the reviewer, the chunks that a change does not touch: no token goes to them. */
export function spareUntouched(run: Run, { diff }: Plan, { worker, reviewer }: ScanOptions): void {
  if (diff === undefined || (!worker && !reviewer)) return;
  const hunter = worker ? WORKER : MODEL;
  const why = { reason: 'outside-diff', detail: 'the change does not touch it' };
  for (const { id: chunkId, files } of run.pendingChunks(hunter)) {
    if (files.some((path) => diff.touched.has(path))) continue;
    const omitted = files.map((path) => ({ path, outcome: 'not-analysed' as const, ...why }));
    run.commitChunk({ chunkId, hunter, restsOn: [], claims: [], omitted });
  }
}
