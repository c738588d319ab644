import { parseSource, type ParsedSource } from '@bug-hunter/code-index';
import type { SourceText } from '@bug-hunter/sources/internal';

export interface FileResult {
  parsed: ParsedSource;
  /** Kept, so that traces and prompts hold what was hashed even if the file changes. */
  text: string;
}

/** The per-file step. It runs inline or in a worker thread, on the read that was hashed. */
export default async function examineFile(file: SourceText): Promise<FileResult> {
  const parsed = await parseSource(file);
  return { parsed, text: file.text };
}
