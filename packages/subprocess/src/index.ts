export { contains, findExecutable, type Environment } from './find-executable.js';
export { run, type RunOptions, type RunResult } from './run.js';
