import type { PlannedChunk } from './api.js';
import type { Ledger } from './ledger.js';
import type { LedgerRecord, RecordOf } from './records.js';
import { storedChunks } from './stored-run.js';

type Plan = RecordOf<'run'>;

/** No snapshot has this digest, so evidence that carries it never stands. */
const OUTDATED = 'outdated';

const filesOf = (chunks: readonly PlannedChunk[]): string[] => chunks.flatMap(({ files }) => files);

/** Another build may draw the scope otherwise. The chunks stay, because answers are kept by chunk. */
export function rescoped(plan: Plan, wanted: readonly PlannedChunk[]): Plan {
  const after = new Set(filesOf(wanted));
  const held = new Set(filesOf(plan.chunks));
  const only = (chunks: readonly PlannedChunk[], test: (path: string) => boolean): PlannedChunk[] =>
    chunks
      .map((chunk) => ({ ...chunk, files: chunk.files.filter(test) }))
      .filter(({ files }) => files.length > 0);
  const ids = new Set([...plan.chunks, ...plan.expansion].map(({ id }) => id));
  const added = only(wanted, (path) => !held.has(path)).map((chunk) => {
    let id = `${chunk.id}-new`;
    while (ids.has(id)) id += '-new';
    return { ...chunk, id };
  });
  const kept = only(plan.chunks, (path) => after.has(path));
  const expansion = storedChunks(only(plan.expansion, (path) => !after.has(path)));
  return { ...plan, chunks: storedChunks([...kept, ...added]), expansion };
}

/**
 * The records that end the evidence of the earlier build's own hunters, and that let the work of
 * the others stand for the new snapshot. Every file that this work could have read is unchanged.
 */
export function carriedOver(
  ledger: Ledger,
  plan: Plan,
  hunters: readonly string[],
  snapshot: string,
): LedgerRecord[] {
  const evidence = ledger.all('evidence');
  const inScope = new Set(filesOf([...plan.chunks, ...plan.expansion]));
  const isOwn = ({ hunter }: { hunter: string }): boolean => hunters.includes(hunter);
  // They run first, so their evidence names the snapshot that the run last worked on.
  const earlier = new Set(evidence.filter(isOwn).flatMap((record) => record.snapshot ?? []));
  earlier.delete(OUTDATED);
  return [
    ...evidence.flatMap((record) => {
      if (isOwn(record) || !inScope.has(record.path)) return { ...record, snapshot: OUTDATED };
      return earlier.has(record.snapshot ?? '') ? { ...record, snapshot } : [];
    }),
    ...ledger
      .all('lapse')
      .filter(isOwn)
      .map((record) => ({ ...record, outcome: 'cleared' as const })),
    ...ledger
      .all('notes')
      .filter(isOwn)
      .map((record) => ({ ...record, leads: [] })),
    ...ledger
      .all('task')
      .filter(({ task }) => earlier.has(task.snapshot))
      .map((record) => ({ ...record, task: { ...record.task, snapshot } })),
  ];
}
