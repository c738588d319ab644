export { joinAnalyses } from './analyze.js';
export { TIERS } from './evidence/tiers.js';
export { readPath } from './map/paths.js';
export { LIBRARY_MODELS } from './models/index.js';
export { kindsBut, segment } from './models/rows.js';
export type { SinkKind } from './models/schema.js';
export { ATTACKED } from './rules/attacked.js';
export { isAlive, without, type Policy } from './taint/policy.js';
export { FIELD_RULES, admittedBy } from './validation/rules-of-fields.js';
