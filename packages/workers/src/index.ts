export { commandWorker } from './command-worker.js';
export type { Briefing, CommandOptions, CommandWorker } from './command-worker.js';
