export { drive } from './drive.js';
export type { DriveOptions } from './drive.js';
export type { ReviewLedger } from './ledger.js';
export { openReview } from './review.js';
export type { Lease, Next, Review, ReviewOptions, Submission } from './api.js';
