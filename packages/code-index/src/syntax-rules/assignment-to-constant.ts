import { writeTarget } from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { ts } from '../javascript/typescript.js';
import type { SyntaxRule } from './rule.js';

export const assignmentToConstant: SyntaxRule = {
  id: 'assignment-to-constant',
  title: 'Assignment to a constant',
  description: 'A variable that is declared with `const` is assigned again, which throws.',
  help: 'Declare the variable with let, or use a new name.',
  severity: 'High',
  category: 'logic',
  cwe: 'CWE-248',
  limits:
    'It misses assignment by destructuring, and a name that its file also declares with ' +
    '`var`.',
  example: {
    buggy: `export function count(items) {
  const total = 0;
  for (const item of items) total += item.size;
  return total;
}`,
    fixed: `export function count(items) {
  let total = 0;
  for (const item of items) total += item.size;
  return total;
}`,
  },
  tier: 'shown',
  note: 'this throws',
  javascript: {
    BinaryExpression: inJavaScript,
    PrefixUnaryExpression: inJavaScript,
    PostfixUnaryExpression: inJavaScript,
  },
};

function inJavaScript(node: ts.Node, walk: Walk): void {
  const target = writeTarget(node);
  if (!target || !ts.isIdentifier(target)) return;
  const binding = walk.scopes.nearest(target.text);
  if (binding?.kind !== 'const' || walk.scopes.mayBeHidden(binding)) return;
  walk.report(
    node,
    `The constant ${walk.quote(target)} is assigned.`,
    'Running this assignment throws "TypeError: Assignment to constant variable"',
  );
}
