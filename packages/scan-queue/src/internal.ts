export { idempotencyKeySchema } from './request.js';
export { scanRequestSchema } from './request.js';
export { hasEnded, listQuerySchema, scanEventSchema } from './scan.js';
export { scanIdSchema, scanPageSchema, scanSchema } from './scan.js';
export { readSettings, settingsSchema } from './settings.js';
