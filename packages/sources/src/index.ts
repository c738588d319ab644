export { SOURCE_EXTENSIONS, languageOf } from './catalog.js';
export type { Language } from './catalog.js';
export { decode } from '@bug-hunter/contracts';
export type { DecodedText } from '@bug-hunter/contracts';
export type {
  FileStep,
  FileStepFunction,
  LeftOutFile,
  ProcessedFile,
  ProcessOptions,
  ProcessResult,
  ScopedFile,
  SourceText,
} from './file-step.js';
export { findEntry } from './file-names.js';
export { openSnapshot } from './open-snapshot.js';
export type { OpenedSnapshot, SnapshotOptions, SnapshotView } from './open-snapshot.js';
export { processFiles } from './process-files.js';
export { writeFileSafely } from './safe-write.js';
export { resolveScope } from './scope.js';
export type { Scope, ScopeOptions, SkippedFile } from './scope.js';
export { createTokenCounter } from './token-counter.js';
export type { TokenCounter } from './token-counter.js';
export { Tokeniser } from './tokeniser.js';
