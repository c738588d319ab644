export { benchmarkHistorySchema, type BenchmarkHistory } from './inputs.js';
export { applyOverrides, chunkLimits, type ChunkLimits, type Overrides } from './overrides.js';
export { planAdaptive, type AdaptiveOptions } from './plan.js';
export type { ProfileChoice } from './profiles.js';
export { adaptivePlanSchema, type AdaptivePlan } from './schema.js';
