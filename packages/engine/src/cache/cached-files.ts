import { createRequire } from 'node:module';
import type { ParsedSource } from '@bug-hunter/code-index';
import { decode, type Snapshot } from '@bug-hunter/contracts';
import { processFiles, type ProcessOptions, type ScopedFile } from '@bug-hunter/sources';
import type { LeftOutFile, ProcessedFile } from '@bug-hunter/sources/internal';
import examineFile, { type FileResult } from '../file-worker.js';
import { contentKey, type ScanCache } from './scan-cache.js';

export interface SourceFile extends ProcessedFile<FileResult> {
  /** Its `contentKey`. */
  key: string;
}

/** The text is left out: the file has just been read. */
type Entry =
  | LeftOutFile
  | { file: Omit<ProcessedFile<FileResult>, 'result'>; parsed: ParsedSource; counted: boolean };

/** Reads and hashes every file, and counts and parses those whose bytes the cache does not know. */
export async function parseFiles(
  snapshot: Snapshot,
  wanted: readonly ScopedFile[],
  cache: ScanCache,
  options: Omit<ProcessOptions<FileResult>, 'step' | 'recall'>,
): Promise<{ files: SourceFile[]; leftOut: LeftOutFile[] }> {
  const { maxFileBytes, countTokens: counted = true } = options;
  const contents = new Map<string, string>();
  const missed = new Map<string, string>();
  const { files, leftOut } = await processFiles(snapshot, wanted, {
    ...options,
    step: { module: createRequire(import.meta.url).resolve('#file-worker'), inline: examineFile },
    recall({ path, language, named, imported }, bytes) {
      const content = contentKey(bytes);
      contents.set(path, content);
      const key = JSON.stringify(['file', content, path, language, named, imported, maxFileBytes]);
      const entry = cache.get(key) as Entry | undefined;
      if (entry && 'outcome' in entry) return entry;
      if (entry && (entry.counted || !counted)) {
        return { ...entry.file, result: { parsed: entry.parsed, text: decode(bytes).text } };
      }
      missed.set(path, key);
      return undefined;
    },
  });

  const keep = (path: string, entry: Entry): void => {
    const key = missed.get(path);
    if (key !== undefined) cache.set(key, entry);
  };
  // A failure may be the machine's and not the file's, so it is tried again.
  for (const { result, ...file } of files) {
    const { parsed } = result;
    if (parsed.status !== 'unparsable') keep(file.path, { file, parsed, counted });
  }
  for (const file of leftOut) if (file.outcome !== 'failed') keep(file.path, file);
  return { files: files.map((file) => ({ ...file, key: contents.get(file.path) ?? '' })), leftOut };
}
