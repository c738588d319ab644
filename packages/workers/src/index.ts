export { commandWorker } from './command-worker.js';
export type { Briefing, CommandOptions, CommandWorker } from './command-worker.js';
export { modelWorker } from './model/model-worker.js';
export type { ModelOptions, ModelWorker } from './model/model-worker.js';
export { commandFixer } from './command-fixer.js';
export type { CommandFixerOptions } from './command-fixer.js';
