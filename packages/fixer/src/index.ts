export { applyFixes } from './apply.js';
export { planFixes } from './fix-plan.js';
export type { FixPlan, FixPlanEntry, FixPlanOptions, PlannableReport } from './fix-plan.js';
export { fixReportSchema, type FileChange, type FixOutcome, type FixReport } from './fix-report.js';
export { fixStrategy, type FixStrategy } from './fix-strategy.js';
export { assertSameScope, fixerScope, mayWrite } from './fixer-scope.js';
export type { FixerScope, FixerScopeOptions } from './fixer-scope.js';
export type { FixRun, FixRunOptions } from './rollout/api.js';
export { runFixes } from './rollout/run-fixes.js';
