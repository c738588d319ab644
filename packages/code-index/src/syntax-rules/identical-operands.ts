import type { Node } from 'web-tree-sitter';
import { pathOf as goPathOf } from '../go/shapes.js';
import type { Syntax } from '../go/syntax.js';
import { EQUAL, operatorOf, ORDER, pathOf } from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { unwrap } from '../javascript/syntax.js';
import { ts } from '../javascript/typescript.js';
import { around, isPath, isPure } from '../python/shapes.js';
import { unwrap as unwrapPython } from '../python/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { goForm, pythonForm, type Found, type SyntaxRule } from './rule.js';

const POINTLESS_ON_ITSELF: readonly string[] = [...ORDER, ...EQUAL, '-', '/', '%'];

export const identicalOperands: SyntaxRule = {
  id: 'identical-operands',
  title: 'Same operand on both sides',
  description:
    'A value is subtracted from, divided by or compared with itself, or is assigned to itself ' +
    'where a parameter should be stored.',
  help: 'Replace one side with the value that was meant.',
  severity: 'Medium',
  category: 'logic',
  cwe: 'CWE-1025',
  limits:
    'It takes `x !== x` and `x === x` for tests of NaN, and assumes that a getter gives the ' +
    'same value twice.',
  example: {
    buggy: `export const byAge = (a, b) => a.age - a.age;`,
    fixed: `export const byAge = (a, b) => a.age - b.age;`,
  },
  alsoFor: {
    python: pythonForm(
      'Replace one side with the value that was meant.',
      `def is_older(a, b):\n    return a.age > a.age`,
      '> a.',
      '> b.',
    ),
    go: goForm(
      'Replace one side with the value that was meant.',
      `func IsOlder(a, b Person) bool {\n\treturn a.Age > a.Age\n}`,
      '> a.',
      '> b.',
    ),
  },
  tier: 'shown',
  note: 'both sides are the same',
  restsOnEqualText: true,
  isUsualInCells: true,
  javascript: { BinaryExpression: inJavaScript },
  python: { comparison_operator: inPython, binary_operator: inPython },
  go: { binary_expression: inGo },
};

function inJavaScript(node: ts.BinaryExpression, walk: Walk): void {
  const { left, right } = node;
  const operator = operatorOf(node);
  const assigns = operator === '=';
  if (left.kind !== right.kind || (!assigns && !POINTLESS_ON_ITSELF.includes(operator))) return;
  const path = pathOf(left);
  if (path === undefined || path !== pathOf(right)) return;
  if (!assigns) {
    // `x === x` is the test for "not NaN".
    if (ts.isIdentifier(unwrap(left)) && EQUAL.includes(operator)) return;
    return walk.report(
      node,
      `${walk.quote(node)} has the same operand on both sides.`,
      `Whatever ${walk.quote(left)} holds, the result is the same, and the value that was meant is ignored`,
    );
  }
  // Other self-assignments are harmless, run a setter or tell a framework of a change.
  const name = path.replace(/^this\./, '');
  const binding = walk.scopes.nearest(name);
  if (binding?.kind !== 'parameter' || binding.owner !== walk.owner) return;
  if (name === path && !ts.isConstructorDeclaration(walk.owner)) return;
  walk.report(
    node,
    `${walk.quote(node)} assigns a value to itself.`,
    `The argument for ${walk.quote(name)} is not stored by this line`,
  );
}

function inPython(at: Node): Found | undefined {
  const [left, right] = [at.firstNamedChild, at.lastNamedChild];
  if (!left || left.text !== right?.text || at.namedChildCount !== 2) return undefined;
  const operator = at.child(1)?.type ?? '';
  // `x != x` tests for NaN, and `x - x` or `x / x` can make a zero or a one of the type of `x`.
  const isField = left.type === 'attribute' || left.type === 'subscript';
  if (!(isField ? /^(?:[<>]=?|-|\/\/?|%|==)$/ : /^[<>]=?$/).test(operator)) return undefined;
  if (!(isField || isPath(left)) || !isPure(left)) return undefined;
  // Tests of an operator, and the query builders that overload one, do this on purpose.
  const isMeant = around(at).some(({ type }) => /^(?:assert_statement|argument_list)$/.test(type));
  if (isMeant || (operator === '==' && at.parent?.type !== 'boolean_operator')) return undefined;
  return {
    at,
    claim: `${quote(at.text)} has the same operand on both sides.`,
    trigger: `The result is the same whatever ${quote(unwrapPython(left).text)} holds`,
  };
}

function inGo(at: Syntax): Found<Syntax> | undefined {
  const [left, right] = at.parts;
  if (!left || !right || left.end - left.start !== right.end - right.start) return undefined;
  const path = goPathOf(left);
  if (path === undefined || path !== right.text) return undefined;
  // `x != x` tests for NaN, and `iota - iota` or `x / x` makes a special number.
  const pointless = path.includes('.') ? /^(?:[<>]=?|[-/%]|==)$/ : /^[<>]=?$/;
  if (!pointless.test(at.operator)) return undefined;
  return {
    at,
    claim: `${quote(at.text)} has the same operand on both sides.`,
    trigger: `The result is the same whatever ${quote(path)} holds`,
  };
}
