export { planCalls, type CallPlanOptions, type PlannedFunction } from './calls.js';
export { hypothesesSchema, type RetrievalHypothesis } from './hypotheses.js';
export { planRetrieval, type RetrievalOptions } from './plan.js';
export { retrievalPlanSchema, type RetrievalPlan } from './schema.js';
export { sourceReader } from './source-reader.js';
