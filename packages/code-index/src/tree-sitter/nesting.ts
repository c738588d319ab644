import type { Node } from 'web-tree-sitter';
import { LINKS_PER_LEVEL, MAX_NESTING } from '../nesting-limit.js';
/** Brackets that never close lie side by side, and a query takes quadratic time over such a run. */
const MAX_TOKEN_RUN = 500;
const BRACKETS: readonly string[] = ['(', '[', '{'];

/**
 * The limit is fixed, and below what the smallest stack holds, so that the answer does not depend
 * on the thread. Every recursive walk of a tree relies on this check having passed.
 */
export function isTooDeep(root: Node): boolean {
  const pending: [node: Node, budget: number][] = [[root, MAX_NESTING * LINKS_PER_LEVEL]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, budget] = next;
    if (budget < 0) return true;
    // Most subtrees have too few nodes to reach the limit, and need no walk.
    if (node.descendantCount * LINKS_PER_LEVEL <= budget) continue;
    const { children } = node;
    const isBracketed = BRACKETS.includes(children[0]?.type ?? '');
    let tokens = 0;
    for (const child of children) {
      tokens = child.isNamed ? 0 : tokens + 1;
      if (tokens > MAX_TOKEN_RUN) return true;
      if (tokens > 0) continue;
      const isLink = child.startIndex === node.startIndex || child.typeId === node.typeId;
      pending.push([child, budget - (isLink && !isBracketed ? 1 : LINKS_PER_LEVEL)]);
    }
  }
  return false;
}
