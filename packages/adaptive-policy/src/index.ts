export { benchmarkHistorySchema } from './inputs.js';
export type { BenchmarkHistory } from './inputs.js';
export { applyOverrides, chunkLimits } from './overrides.js';
export type { ChunkLimits, Overrides } from './overrides.js';
export { planAdaptive } from './plan.js';
export type { AdaptiveOptions } from './plan.js';
export type { Profile, ProfileChoice } from './profiles.js';
export { adaptivePlanSchema } from './schema.js';
export type { AdaptivePlan } from './schema.js';
