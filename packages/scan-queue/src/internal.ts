export type { QueueErrorCode, ScanWorker, WorkOptions } from './api.js';
export { idempotencyKeySchema, scanRequestSchema } from './request.js';
export {
  hasEnded,
  listQuerySchema,
  scanEventSchema,
  scanIdSchema,
  scanPageSchema,
  scanSchema,
  type ScanPage,
} from './scan.js';
export { readSettings, settingsSchema } from './settings.js';
