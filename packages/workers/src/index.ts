export { commandFixer, type CommandFixerOptions } from './command-fixer.js';
export { commandWorker, type CommandOptions, type CommandWorker } from './command-worker.js';
export { modelWorker, type ModelOptions, type ModelWorker } from './model/model-worker.js';
