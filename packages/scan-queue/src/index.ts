export { QUEUE_ERROR_CODES } from './api.js';
export type { LogEntry, QueueErrorCode, QueueOptions, ScanQueue } from './api.js';
export type { ScanWorker, WorkOptions } from './api.js';
export { openScanQueue } from './queue.js';
export type { ScanRequest } from './request.js';
export type { ListQuery, Scan, ScanEvent, ScanPage, ScanStatus } from './scan.js';
export type { SettingsInput } from './settings.js';
