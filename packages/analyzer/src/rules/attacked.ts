import type { Policy } from '../taint/policy.js';
import type { FlowRule } from './flow-rule.js';
import { ALL_RULES } from './index.js';
import { keyPolicy } from './prototype-pollution/keys.js';
import type { Rule } from './rule.js';

/** The policy of each kind of sink that text attacks, with an input for each of its vectors. */
export const ATTACKED: readonly { policy: Policy; payloads: readonly string[] }[] = [
  ...ALL_RULES.filter((rule): rule is Rule & FlowRule => 'policy' in rule),
  { policy: keyPolicy, payloads: [] },
];
