import type { ModelRow } from '../models/schema.js';
import type { RuleContext } from '../rule-context.js';
import type { RuleDescription } from '../rule-description.js';

export interface Rule extends RuleDescription {
  /** By language: the sinks and sanitizers that only this rule needs. */
  models?: Readonly<Record<string, readonly ModelRow[]>>;
  run(cx: RuleContext): Promise<void> | void;
}
