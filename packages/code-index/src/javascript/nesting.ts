import { MAX_NESTING, LINKS_PER_LEVEL } from '../nesting-limit.js';
import { Kind, ts } from './typescript.js';

/** No character opens more nodes than this, so most subtrees are too short to need a walk. */
const LEVELS_PER_CHARACTER = 3;

/**
 * The limit is fixed, and below what the smallest stack holds, so that the answer does not depend
 * on the thread. Every recursive walk of a tree relies on this check having passed.
 */
export function isTooDeep(root: ts.Node): boolean {
  const forEachChild = ts.forEachChild;
  const visit = (node: ts.Node, budget: number): boolean => {
    if (budget < 0) return true;
    if ((node.end - node.pos + 1) * LEVELS_PER_CHARACTER * LINKS_PER_LEVEL <= budget) return false;
    const link = chainLink(node);
    return (
      forEachChild(node, (child) =>
        visit(child, budget - (child === link ? 1 : LINKS_PER_LEVEL)),
      ) ?? false
    );
  };
  return visit(root, MAX_NESTING * LINKS_PER_LEVEL);
}

function chainLink(node: ts.Node): ts.Node | undefined {
  switch (node.kind) {
    case Kind.BinaryExpression:
      return (node as ts.BinaryExpression).left;
    case Kind.CallExpression:
    case Kind.PropertyAccessExpression:
    case Kind.ElementAccessExpression:
      return (node as ts.CallExpression).expression;
    case Kind.IfStatement:
      return (node as ts.IfStatement).elseStatement;
    case Kind.ConditionalExpression:
      return (node as ts.ConditionalExpression).whenFalse;
    default:
      return undefined;
  }
}
