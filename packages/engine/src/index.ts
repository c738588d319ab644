export type { CodeIndex, Triage } from '@bug-hunter/code-index';
export type { ScanOptions, ScopeOptions } from './options.js';
export type { Observer, ProgressEvent, Stage } from './progress.js';
export { writeFileSafely } from './safe-write.js';
export { scan } from './scan.js';
export type { ScanResult } from './scan.js';
export { index, triage } from './survey.js';
export type { Survey } from './survey.js';
export type { FailOn, Verdict } from './verdict.js';
