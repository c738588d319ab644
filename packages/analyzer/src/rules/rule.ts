import type { Hunt } from '../hunt.js';
import type { ModelRow } from '../models/schema.js';
import type { RuleDescription } from '../rule-description.js';

export interface Rule extends RuleDescription {
  /** By language: the sinks and sanitizers that only this rule needs. */
  models?: Readonly<Record<string, readonly ModelRow[]>>;
  hunt(hunt: Hunt): Promise<void> | void;
}
