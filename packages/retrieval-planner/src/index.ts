export { planCalls } from './calls.js';
export type { CallPlanOptions, PlannedFunction } from './calls.js';
export { hypothesesSchema } from './hypotheses.js';
export type { RetrievalHypothesis } from './hypotheses.js';
export { planRetrieval } from './plan.js';
export type { RetrievalOptions } from './plan.js';
export { retrievalPlanSchema } from './schema.js';
export type { OmittedFile, RetrievalPlan, SelectedFile, Slice } from './schema.js';
export { sourceReader } from './source-reader.js';
