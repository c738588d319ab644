import type { Hunt } from '../hunt.js';
import type { RuleDescription } from '../rule-description.js';

export interface Rule extends RuleDescription {
  hunt(hunt: Hunt): Promise<void> | void;
}
