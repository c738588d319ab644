import { groupBy, type Gap } from '@bug-hunter/contracts/internal';
import type { PlannedChunk, Run } from '@bug-hunter/core-state';
import type { OmittedFile } from '@bug-hunter/core-state/internal';
import { checkpoint, type Host } from '../host.js';
import { ANALYZER } from '../hunters.js';
import type { TaughtAnalysis } from '../learn/taught-analysis.js';
import type { Plan } from './plan-chunks.js';
import type { SourceFile, Sources } from './read-sources.js';

/** The chunks that still need the analyzer's evidence, and whose bytes are the pinned ones. */
export function dispatchChunks(run: Run): PlannedChunk[] {
  return run.pendingChunks(ANALYZER).filter(({ id }) => run.beginChunk(id, ANALYZER).length === 0);
}

/** Commits each result with the chunk that holds its file, one transaction a chunk. */
export async function commitAnalysis(
  run: Run,
  chunks: readonly PlannedChunk[],
  analysis: TaughtAnalysis,
  { inScope }: Sources,
  { readsAll }: Pick<Plan, 'readsAll'>,
  { signal, onProgress }: Host,
): Promise<void> {
  const claims = groupBy(analysis.claims, (one) => run.chunkFor(one));
  const hypotheses = groupBy(analysis.hypotheses, (one) => run.chunkFor(one));
  const gaps = groupBy(analysis.gaps, (one) => run.chunkFor(one));
  const entryPoints = groupBy(analysis.entryPoints, ({ handler }) => run.chunkFor(handler));
  for (const [done, { id, files: paths }] of chunks.entries()) {
    onProgress({ type: 'stage', stage: 'commit', done, total: chunks.length });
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
      rulings: analysis.learned?.demotions.filter(
        ({ about }) =>
          typeof about !== 'string' &&
          claims.get(id)?.some(({ file }) => file === about.location.file),
      ),
      hypotheses: hypotheses.get(id) ?? [],
      gaps: [
        ...files.flatMap(({ result }) => result.parsed.gaps),
        ...(readsAll ? [] : files.flatMap(templateGap)),
        ...(gaps.get(id) ?? []),
      ],
      entryPoints: entryPoints.get(id) ?? [],
      omitted: files.flatMap(omission),
    });
  }
}

export function templateGap({ path, language, result: { parsed } }: SourceFile): Gap[] {
  if (language !== 'template' || parsed.status !== 'parsed') return [];
  const detail = "Its scripts are analysed, but the template's own code needs a model.";
  return [{ file: path, reason: 'unknown-construct', detail }];
}

export function omission({ path, language, result: { parsed } }: SourceFile): OmittedFile[] {
  if (parsed.status === 'parsed' || parsed.status === 'template') return [];
  const cause =
    parsed.status === 'indexed' || parsed.status === 'no-parser'
      ? {
          reason: 'no-hunter',
          detail:
            language === 'notebook' ? 'its kernel needs a model' : `${language} files need a model`,
        }
      : { reason: parsed.status, detail: parsed.detail };
  return [{ path, outcome: 'not-analysed', ...cause }];
}
