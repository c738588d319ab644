export { openEvidenceCache } from './cache.js';
export type { CacheOptions, CacheStats, EvidenceCache, Removal, WriteResult } from './cache.js';
export { evidenceKey } from './key.js';
export type { EvidenceDescriptor } from './key.js';
