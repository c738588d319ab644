import type { SyntaxTree } from './syntax-tree.js';
import { ts } from './typescript.js';

/** A comment or a template that never ends. One stray backtick turns all later code inside out. */
const RUNS_TO_THE_END: ReadonlySet<number> = new Set([1010, 1160]);
const CALL = /[\w$]\(/;
/** A file that a generator fills in is no code until then. */
const TEMPLATE_TAG = /<%|\{%/;

/** Whether an error made the parser take code for text. Syntax that it does not know never does. */
export function swallowsCode({ file, errors }: SyntaxTree): boolean {
  if (errors.length === 0) return false;
  if (errors.some(({ code }) => RUNS_TO_THE_END.has(code))) return true;
  const holdsCode = (node: ts.Node): boolean => {
    if (ts.isJsxText(node)) return isBroken(node) && CALL.test(node.text);
    if (ts.isLiteralExpression(node)) return node.isUnterminated === true && CALL.test(node.text);
    return ts.forEachChild(node, holdsCode) === true;
  };
  const isUnclosed = errors.some(({ code }) => code === 17008 || code === 17014);
  const isBroken = ({ pos, end }: ts.Node): boolean =>
    isUnclosed || errors.some(({ start }) => pos <= start && start < end);
  return !TEMPLATE_TAG.test(file.text) && holdsCode(file);
}
