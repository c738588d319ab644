export { QUEUE_ERROR_CODES, type QueueOptions, type ScanQueue } from './api.js';
export { openScanQueue } from './queue.js';
export type { ScanRequest } from './request.js';
export type { Scan, ScanEvent } from './scan.js';
export type { SettingsInput } from './settings.js';
