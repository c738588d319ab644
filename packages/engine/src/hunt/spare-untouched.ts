import type { Run } from '@bug-hunter/core-state';
import type { Plan } from '../stages/plan-chunks.js';

/** Settles, for the reviewer, the chunks that a change does not touch: no token goes to them. */
export function spareUntouched(
  run: Run,
  { diff, routes }: Pick<Plan, 'diff' | 'routes'>,
  hunter: string,
): void {
  if (diff === undefined) return;
  const why = { reason: 'outside-diff', detail: 'the change does not touch it' };
  for (const { id: chunkId, files } of run.pendingChunks(hunter)) {
    if (files.some((path) => diff.touched.has(path) || routes?.units.has(path))) continue;
    const omitted = files.map((path) => ({ path, outcome: 'not-analysed' as const, ...why }));
    run.commitChunk({ chunkId, hunter, restsOn: [], claims: [], omitted });
  }
}
