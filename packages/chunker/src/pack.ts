import { BugHunterError } from '@bug-hunter/contracts';

const MOST_FILES = 30;
const DEFAULT_SOURCE_TOKENS = 48_000;

export interface SizedFile {
  path: string;
  /** A count from a real tokenizer. */
  tokens: number;
}

export interface ChunkOptions {
  /** The token budget of a chunk. 48,000 by default, and off by default beside `chunkSize`. */
  maxSourceTokens?: number;
  /** The most files in a chunk that is packed by tokens: 1 to 30, and 30 by default. */
  maxFiles?: number;
  /** A fixed number of files per chunk. It replaces `maxFiles`. */
  chunkSize?: number;
}

export interface Chunk {
  /** `chunk-1`, `chunk-2`, … */
  id: string;
  files: string[];
  tokens: number;
  /** The chunk is one file that is over the budget by itself. */
  oversized: boolean;
}

function requireWhole(name: string, value: number | undefined, least: number, most?: number): void {
  if (value === undefined) return;
  if (Number.isSafeInteger(value) && value >= least && value <= (most ?? value)) return;
  const range = most === undefined ? `of at least ${least}` : `from ${least} to ${most}`;
  throw new BugHunterError('invalid-chunk-input', `Cannot pack chunks: ${name} is ${value}.`, {
    hint: `Give a whole number ${range}.`,
  });
}

/** Packs greedily and never reorders: pass the riskiest file first. A repeated path is dropped. */
export function packChunks(files: Iterable<SizedFile>, options: ChunkOptions = {}): Chunk[] {
  const { maxSourceTokens, maxFiles, chunkSize } = options;
  requireWhole('maxSourceTokens', maxSourceTokens, 1);
  requireWhole('maxFiles', maxFiles, 1, MOST_FILES);
  requireWhole('chunkSize', chunkSize, 1);
  const fileLimit = chunkSize ?? maxFiles ?? MOST_FILES;
  const budget = maxSourceTokens ?? (chunkSize === undefined ? DEFAULT_SOURCE_TOKENS : Infinity);

  const chunks: Chunk[] = [];
  const seen = new Set<string>();
  for (const { path, tokens } of files) {
    requireWhole(`the token count of ${JSON.stringify(path)}`, tokens ?? NaN, 0);
    if (seen.has(path)) continue;
    seen.add(path);
    const last = chunks.at(-1);
    if (last && last.files.length < fileLimit && last.tokens + tokens <= budget) {
      last.files.push(path);
      last.tokens += tokens;
    } else {
      const id = `chunk-${chunks.length + 1}`;
      chunks.push({ id, files: [path], tokens, oversized: tokens > budget });
    }
  }
  return chunks;
}
