import { parseSource, type ParsedSource } from '@bug-hunter/code-index';
import type { SourceText } from '@bug-hunter/sources';

export interface FileResult {
  parsed: ParsedSource;
  /** The text behind the IR, so that traces quote what was hashed even if the file changes. */
  text: string | undefined;
}

/** The per-file step. It runs inline or in a worker thread, on the read that was hashed. */
export default function examineFile(file: SourceText): FileResult {
  const parsed = parseSource(file);
  return { parsed, text: parsed.ir && file.text };
}
