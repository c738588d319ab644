export { openEvidenceCache, type CacheOptions, type EvidenceCache } from './cache.js';
export { evidenceKey, type EvidenceDescriptor } from './key.js';
