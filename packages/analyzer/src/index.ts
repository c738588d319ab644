import type { RuleDescription } from './rule-description.js';
import { ALL_RULES } from './rules/index.js';

export { analyze } from './analyze.js';
export type { AnalyzeOptions } from './analyze.js';
export type { RowCheck } from './check-rows.js';
export type { Analysis } from './hunt.js';
export { modelSchema } from './models/schema.js';
export type { ModelRow } from './models/schema.js';
export type { RuleDescription } from './rule-description.js';

export const RULES: readonly RuleDescription[] = ALL_RULES.map((rule) => {
  const { id, title, description, help, severity, category, cwe, offByDefault, limits } = rule;
  const { language, example, alsoFor } = rule;
  const info = { id, title, description, help, severity, category, cwe };
  return { ...info, offByDefault, limits, language, example, alsoFor };
});
