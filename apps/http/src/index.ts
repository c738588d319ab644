export { startService } from './service.js';
export type { Service, ServiceOptions } from './service.js';
export { startWorker } from './worker.js';
export type { Running, WorkerOptions } from './worker.js';
