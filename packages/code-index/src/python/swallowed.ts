import type { Node } from 'web-tree-sitter';

const MARK = /#.*|\\[^]|"""|'''|["'()[\]{}\n]/g;
const HOLDS_CODE = /\n[^]*\w\(/;

/** Whether the errors are more than syntax that the grammar does not know. */
export function swallowsCode(root: Node, text: string): boolean {
  return root.hasError && (leavesOpen(text) || errorHoldsCode(root));
}

/** Valid code of any version closes its strings and its brackets. */
function leavesOpen(text: string): boolean {
  let [quote, depth] = ['', 0];
  MARK.lastIndex = 0;
  for (let match; (match = MARK.exec(text));) {
    const [mark] = match;
    if (quote === '') {
      if (/^["']/.test(mark)) quote = mark;
      else if (/^[([{]/.test(mark)) depth++;
      else if (/^[)\]}]/.test(mark)) depth--;
    } else if (mark.startsWith(quote)) {
      MARK.lastIndex = match.index + quote.length;
      quote = '';
    } else if (mark === '\n' && quote.length === 1) return true;
    else if (mark.startsWith('#')) MARK.lastIndex = match.index + 1;
  }
  return quote !== '' || depth > 0;
}

function errorHoldsCode(node: Node): boolean {
  if (node.isError) return HOLDS_CODE.test(node.text.slice(0, 2000));
  return node.children.some((child) => child.hasError && errorHoldsCode(child));
}
