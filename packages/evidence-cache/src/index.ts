export { openEvidenceCache } from './cache.js';
export type { CacheOptions, CacheStats, EvidenceCache, WriteResult } from './cache.js';
export type { Removal } from './shelf.js';
export { evidenceKey } from './key.js';
export type { EvidenceDescriptor } from './key.js';
