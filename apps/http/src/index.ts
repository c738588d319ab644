export { startService, type Service, type ServiceOptions } from './service.js';
export { startWorker, type Running, type WorkerOptions } from './worker.js';
