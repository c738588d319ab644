export { planFixes } from './fix-plan.js';
export type { FixPlan, FixPlanEntry, FixPlanOptions, PlannableReport } from './fix-plan.js';
export { fixStrategy } from './fix-strategy.js';
export type { FixStrategy } from './fix-strategy.js';
export { assertSameScope, fixerScope, mayWrite } from './fixer-scope.js';
export type { FixerScope, FixerScopeOptions } from './fixer-scope.js';
