import { weakKindsOf } from './evidence/weak-kinds.js';
import type { RuleDescription } from './rule-description.js';
import { WEAKENED_ACCESS } from './rules/access/weakened.js';
import { ALL_RULES } from './rules/index.js';

export type { Analysis } from './analysis.js';
export { analyze, type AnalyzeOptions } from './analyze.js';
export { modelSchema, type ModelRow } from './models/schema.js';
export type { RuleDescription } from './rule-description.js';

const UNPROVEN =
  'Too few of its findings in unseen applications were real, so it gives hypotheses unless the config sets the rule to true.';

export const RULES: readonly RuleDescription[] = [...ALL_RULES, WEAKENED_ACCESS].map((rule) => {
  const { id, title, description, help, severity, category, cwe, offByDefault } = rule;
  const { stride, language, example, alsoFor } = rule;
  const weak = weakKindsOf(rule).map(
    (kind) =>
      `Less than half of its judged findings with the basis ${kind} were real, so those are hypotheses unless the config sets the rule to true.`,
  );
  const limits = [rule.limits, ...(rule.unproven ? [UNPROVEN] : weak)].join(' ');
  const info = { id, title, description, help, severity, category, cwe };
  return { ...info, stride, offByDefault, limits, language, example, alsoFor };
});
