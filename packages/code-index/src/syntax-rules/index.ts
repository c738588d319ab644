import { assignmentToConstant } from './assignment-to-constant.js';
import { asyncForeach } from './async-foreach.js';
import { constantCondition } from './constant-condition.js';
import { discardedResult } from './discarded-result.js';
import { doubleReply } from './double-reply.js';
import { duplicateBranch } from './duplicate-branch.js';
import { duplicateKey } from './duplicate-key.js';
import { formatMismatch } from './format-mismatch.js';
import { identicalOperands } from './identical-operands.js';
import { impossibleComparison } from './impossible-comparison.js';
import { indexPastEnd } from './index-past-end.js';
import { lateBoundLoopVariable } from './late-bound-loop-variable.js';
import { mutatedDefault } from './mutated-default.js';
import { nullDereference } from './null-dereference.js';
import { numbersSortedAsText } from './numbers-sorted-as-text.js';
import type { SyntaxRule } from './rule.js';
import { spliceSkipsElement } from './splice-skips-element.js';
import { unraisedException } from './unraised-exception.js';
import { useBeforeDeclaration } from './use-before-declaration.js';
import { wrongError } from './wrong-error.js';
import { wrongLoopDirection } from './wrong-loop-direction.js';

export const SYNTAX_RULES: readonly SyntaxRule[] = [
  discardedResult,
  numbersSortedAsText,
  asyncForeach,
  doubleReply,
  impossibleComparison,
  constantCondition,
  duplicateBranch,
  duplicateKey,
  identicalOperands,
  assignmentToConstant,
  useBeforeDeclaration,
  nullDereference,
  indexPastEnd,
  wrongLoopDirection,
  spliceSkipsElement,
  mutatedDefault,
  lateBoundLoopVariable,
  formatMismatch,
  unraisedException,
  wrongError,
];

export function ruleOf(kind: string): SyntaxRule | undefined {
  return SYNTAX_RULES.find(({ id }) => id === kind);
}
