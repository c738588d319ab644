export { contains, findExecutable } from './find-executable.js';
export type { Environment } from './find-executable.js';
export { run } from './run.js';
export type { RunOptions, RunResult } from './run.js';
