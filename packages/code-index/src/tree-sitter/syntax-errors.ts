import type { Node } from 'web-tree-sitter';
import type { SyntaxProblem } from '../error-gaps.js';

/** The errors that the parser recovered from, in source order. */
export function* syntaxErrors(root: Node): Generator<SyntaxProblem> {
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const broken = node.isError ? [] : node.children.filter((child) => child.hasError);
    for (const child of broken.toReversed()) pending.push(child);
    if (broken.length > 0) continue;
    const detail = node.isMissing ? `'${node.type}' expected.` : 'The syntax is not understood.';
    yield { start: node.startIndex, detail };
  }
}

/** How much of the text lies inside errors. */
export function unparsedLength(node: Node): number {
  if (node.isError) return node.endIndex - node.startIndex;
  const broken = node.hasError ? node.children : [];
  return broken.reduce((sum, child) => sum + (child ? unparsedLength(child) : 0), 0);
}
