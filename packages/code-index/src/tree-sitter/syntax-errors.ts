import type { Node } from 'web-tree-sitter';
import type { Gap } from '@bug-hunter/contracts/internal';
import { MOSTLY_ERRORS, SWALLOWED, errorGaps, errorsFillHalf } from '../error-gaps.js';
import type { SyntaxProblem } from '../error-gaps.js';

const HOLDS_CODE = /\n[^]*\w\(/;

/** The gaps that syntax errors leave, and why they are more than gaps, if they are. */
export function lossToErrors(
  root: Node,
  text: string,
  place: Parameters<typeof errorGaps>[1],
  leavesOpen: (text: string) => boolean,
): { gaps: Gap[]; lostToErrors?: string } {
  if (!root.hasError) return { gaps: [] };
  const errors = [...syntaxErrors(root)];
  const gaps = errorGaps(errors, place);
  if (errorsFillHalf(errors, text) || 2 * unparsedLength(root) > text.length)
    return { gaps, lostToErrors: MOSTLY_ERRORS };
  return leavesOpen(text) || errorHoldsCode(root) ? { gaps, lostToErrors: SWALLOWED } : { gaps };
}

function errorHoldsCode(node: Node): boolean {
  if (node.isError) return HOLDS_CODE.test(node.text.slice(0, 2000));
  return node.children.some((child) => child.hasError && errorHoldsCode(child));
}

/** The errors that the parser recovered from, in source order. */
function* syntaxErrors(root: Node): Generator<SyntaxProblem> {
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
function unparsedLength(node: Node): number {
  if (node.isError) return node.endIndex - node.startIndex;
  const broken = node.hasError ? node.children : [];
  return broken.reduce((sum, child) => sum + (child ? unparsedLength(child) : 0), 0);
}
