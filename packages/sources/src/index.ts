export { decode } from '@bug-hunter/contracts';
export { languageOf, SOURCE_EXTENSIONS, type Language } from './catalog.js';
export { findEntry } from './file-names.js';
export type { FileStepFunction, ProcessOptions, ProcessResult, ScopedFile } from './file-step.js';
export { openSnapshot, type OpenedSnapshot, type SnapshotOptions } from './open-snapshot.js';
export { processFiles } from './process-files.js';
export { writeFileSafely } from './safe-write.js';
export { resolveScope, type Scope, type ScopeOptions } from './scope.js';
export { createTokenCounter, type TokenCounter } from './token-counter.js';
