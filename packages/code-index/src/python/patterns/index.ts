import type { LineMap } from '@bug-hunter/contracts';
import type { Node } from 'web-tree-sitter';
import {
  assertedTuple,
  constantCondition,
  identicalOperands,
  impossibleComparison,
} from './conditions.js';
import { mutatedDefault } from './defaults.js';
import { duplicateBranch, duplicateKey } from './duplicates.js';
import { formatCall, percentFormat } from './formats.js';
import { changedWhileIterated, lateBinding } from './loops.js';
import type { Found, Pattern } from './pattern.js';
import { all, around, scopeOf } from './shapes.js';
import { discardedResult, unraisedException } from './statements.js';
import { noneInBranch, noneInOperand, unboundLocal } from './variables.js';

const PATTERNS: readonly Pattern[] = [
  assertedTuple,
  changedWhileIterated,
  constantCondition,
  discardedResult,
  duplicateBranch,
  duplicateKey,
  formatCall,
  identicalOperands,
  impossibleComparison,
  lateBinding,
  mutatedDefault,
  noneInBranch,
  noneInOperand,
  percentFormat,
  unraisedException,
];
const BY_TYPE: ReadonlyMap<string, readonly Pattern[]> = new Map(
  PATTERNS.flatMap(({ types }) => types).map((type) => [
    type,
    PATTERNS.filter(({ types }) => types.includes(type)),
  ]),
);

/** The faults that the syntax of a file shows. `unassigned` has the reads that have no value. */
export function findPatterns(
  root: Node,
  unassigned: readonly Node[],
  lines: LineMap,
): (Found & { owner: Node | undefined })[] {
  const found = unassigned.flatMap((read) => unboundLocal(read) ?? []);
  for (const node of all(root, ...BY_TYPE.keys())) {
    for (const pattern of BY_TYPE.get(node.type) ?? []) {
      const fault = pattern.check(node, lines);
      if (fault) found.push(fault);
    }
  }
  // A tree that was repaired after an error may not say what was written.
  return found
    .filter(({ at }) => !root.hasError || !(scopeOf(at) ?? around(at).at(-2) ?? at).hasError)
    .map((fault) => ({ ...fault, owner: scopeOf(fault.at) }));
}
