import type { Node } from 'web-tree-sitter';

/** How many syntax nodes may enclose one another. */
const MAX_NESTING = 300;
/** A link of a flat-looking chain (`a + b`, `.c`, `()`, `else if`) is this much cheaper than a level. */
const LINKS_PER_LEVEL = 5;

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
    for (const child of node.namedChildren) {
      const isLink = child.startIndex === node.startIndex || child.typeId === node.typeId;
      pending.push([child, budget - (isLink && !isBracketed(node) ? 1 : LINKS_PER_LEVEL)]);
    }
  }
  return false;
}

function isBracketed(node: Node): boolean {
  return ['(', '[', '{'].includes(node.firstChild?.type ?? '');
}
