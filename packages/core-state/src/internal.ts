export type { CommitEvent, OmittedFile } from './api.js';
export { identityOf } from './fingerprint.js';
export { identifyClaims } from './identify.js';
export { claimRoom } from './ledger-room.js';
export { isSameBug } from './merge.js';
export { isAlive, newOwner, ownerSchema } from './owner.js';
export { findQuote } from './quotes.js';
