import type { Analysis } from '@bug-hunter/analyzer';
import type { OmittedFile, PlannedChunk, Run } from '@bug-hunter/core-state';
import { checkpoint } from '../checkpoint.js';
import type { ScanOptions } from '../options.js';
import type { SourceFile, Sources } from './read-sources.js';

export const ANALYZER = 'analyzer';

/** The chunks that still need the analyzer's evidence, and whose bytes are the pinned ones. */
export function dispatchChunks(run: Run): PlannedChunk[] {
  return run.pendingChunks(ANALYZER).filter(({ id }) => run.beginChunk(id, ANALYZER).length === 0);
}

/** Commits each result with the chunk that holds its file, one transaction a chunk. */
export async function commitAnalysis(
  run: Run,
  chunks: readonly PlannedChunk[],
  analysis: Analysis,
  { inScope }: Sources,
  { signal, onProgress }: ScanOptions,
): Promise<void> {
  const claims = byChunk(run, analysis.claims);
  const hypotheses = byChunk(run, analysis.hypotheses);
  const gaps = byChunk(run, analysis.gaps);
  for (const [done, { id, files: paths }] of chunks.entries()) {
    onProgress?.({ type: 'stage', stage: 'commit', done, total: chunks.length });
    await checkpoint(signal);
    const files = paths.flatMap((path) => inScope.get(path) ?? []);
    run.commitChunk({
      chunkId: id,
      hunter: ANALYZER,
      restsOn: 'snapshot',
      status: 'confirmed',
      // The analyzer would answer the same again, so one bad claim must not cost the others.
      onInvalid: 'fail-file',
      claims: claims.get(id) ?? [],
      hypotheses: hypotheses.get(id) ?? [],
      gaps: [...files.flatMap(({ result }) => result.parsed.gaps), ...(gaps.get(id) ?? [])],
      omitted: files.flatMap(omission),
    });
  }
}

function omission({ path, language, result: { parsed } }: SourceFile): OmittedFile[] {
  if (parsed.status === 'parsed' || parsed.status === 'template') return [];
  const cause =
    parsed.status === 'indexed' || parsed.status === 'no-parser'
      ? { reason: 'no-hunter', detail: `${language} files need a model` }
      : { reason: parsed.status, detail: parsed.detail };
  return [{ path, outcome: 'not-analysed', ...cause }];
}

function byChunk<T extends { file: string }>(run: Run, items: readonly T[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const id = run.chunkFor(item);
    if (id === undefined) continue;
    const group = groups.get(id);
    if (group) group.push(item);
    else groups.set(id, [item]);
  }
  return groups;
}
