import type { RuleInfo } from '@bug-hunter/contracts';
import { FLOW_RULES } from './rules/index.js';

export { analyze } from './analyze.js';
export type { AnalyzeOptions } from './analyze.js';
export type { Analysis } from './hunt-flows.js';
export { modelSchema } from './models/schema.js';
export type { ModelRow } from './models/schema.js';

export const RULES: readonly RuleInfo[] = FLOW_RULES.map(
  ({ id, title, description, help, severity, category, cwe }) => ({
    id,
    title,
    description,
    help,
    severity,
    category,
    cwe,
  }),
);
