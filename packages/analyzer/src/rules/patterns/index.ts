import type { Rule } from '../rule.js';
import { CALL_RULES } from './calls.js';
import { CONDITION_RULES } from './conditions.js';
import { EXCEPTION_RULES } from './exceptions.js';
import { LOOP_RULES } from './loops.js';
import { missingAwait, promiseEscapesTry } from './promises.js';
import { PYTHON_RULES } from './python-only.js';
import { statefulRegex } from './stateful-regex.js';

/** The rules for bugs that need no attacker. */
export const PATTERN_RULES: readonly Rule[] = [
  ...CALL_RULES,
  ...CONDITION_RULES,
  ...EXCEPTION_RULES,
  ...LOOP_RULES,
  ...PYTHON_RULES,
  missingAwait,
  promiseEscapesTry,
  statefulRegex,
];
