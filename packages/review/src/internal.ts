export { checkCaps } from './budget/stored-budget.js';
export { section } from './roles/marked-data.js';
export { estimateCalls, planCall } from './budget/estimate.js';
export type { PlannedCall } from './budget/estimate.js';
export { isWithin, joined, linesOf, placeOf, sliceFile } from './roles/slices.js';
export { placed } from './roles/docket.js';
export { chunkTokensWithin } from './budget/chunk-fit.js';
export { describeTools } from './roles/tools.js';
