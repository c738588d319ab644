import { typeOf } from '../javascript/patterns/known-types.js';
import { methodCall } from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { ts } from '../javascript/typescript.js';
import type { SyntaxRule } from './rule.js';

export const numbersSortedAsText: SyntaxRule = {
  id: 'numbers-sorted-as-text',
  title: 'Numbers sorted as text',
  description: '`sort()` with no comparator orders numbers by their digits, so 10 comes before 9.',
  help: 'Pass a comparator: (a, b) => a - b.',
  severity: 'Medium',
  category: 'logic',
  cwe: 'CWE-1025',
  limits: 'The type must show in the same file. A list that is joined at once is taken for a key.',
  example: {
    buggy: `export const ports = (text) => text.split(',').map(Number).sort();`,
    fixed: `export const ports = (text) => text.split(',').map(Number).sort((a, b) => a - b);`,
  },
  tier: 'shown',
  note: 'this compares as text',
  javascript: { CallExpression: inJavaScript },
};

function inJavaScript(node: ts.CallExpression, walk: Walk): void {
  const call = node.arguments.length === 0 ? methodCall(node) : undefined;
  if (call?.name !== 'sort' && call?.name !== 'toSorted') return;
  if (typeOf(call.receiver, walk) !== 'numbers') return;
  // A joined list usually serves as a key, for which any fixed order will do.
  if (ts.isPropertyAccessExpression(walk.parent) && walk.parent.name.text === 'join') return;
  walk.report(
    node,
    `${walk.quote(call.receiver)} holds numbers, which ${call.name}() orders as text.`,
    'The numbers 2, 9 and 10 come out as 10, 2, 9',
  );
}
