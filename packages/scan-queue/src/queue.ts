import type { QueueOptions, ScanQueue } from './api.js';

export function openScanQueue(options: QueueOptions): Promise<ScanQueue> {
  return Promise.reject(new Error(`No store yet for ${Object.keys(options.store).join()}.`));
}
