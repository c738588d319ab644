import { packChunks, type Chunk, type ChunkOptions } from '@bug-hunter/chunker';
import type { Triage } from '@bug-hunter/code-index';
import type { Config } from '../config.js';
import type { ScanOptions } from '../options.js';
import type { Sources } from './read-sources.js';

export interface Plan {
  limits: ChunkOptions;
  chunks: Chunk[];
}

/** Packs the files in scope, riskiest first. */
export function planChunks(
  { thresholds }: Config,
  { inScope }: Sources,
  triage: Triage,
  options: ScanOptions,
): Plan {
  const limits = {
    chunkSize: options.chunkSize ?? thresholds.chunkSize,
    maxSourceTokens: options.maxSourceTokens ?? thresholds.maxSourceTokens,
  };
  const files = triage.files.flatMap(({ path }) => inScope.get(path) ?? []);
  return { limits, chunks: packChunks(files, limits) };
}
