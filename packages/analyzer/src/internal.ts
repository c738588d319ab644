export { joinAnalyses } from './analyze.js';
export { TIERS } from './evidence/tiers.js';
