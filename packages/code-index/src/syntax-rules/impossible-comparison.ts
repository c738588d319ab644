import type { Node } from 'web-tree-sitter';
import {
  binary,
  COMPARISON,
  EQUALITY,
  operatorOf,
  pathOf,
  search,
  UNEQUAL,
} from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { unwrap } from '../javascript/syntax.js';
import { Kind, ts } from '../javascript/typescript.js';
import { comparisonOf, stringOf } from '../python/shapes.js';
import { quoteCode as quote } from '../quote-code.js';
import { pythonForm, type Found, type SyntaxRule } from './rule.js';

/** Old Internet Explorer also gives `unknown` and `date`. */
const TYPES: readonly string[] = [
  'undefined',
  'object',
  'boolean',
  'number',
  'bigint',
  'string',
  'symbol',
  'function',
  'unknown',
  'date',
];
const STRICT: readonly string[] = ['===', '!=='];
const NEW_VALUE = /^(?:list|dictionary|set)(?:_comprehension)?$/;
const NAN = /^(?:float\(['"]nan['"]\)|(?:math|np|numpy)\.nan)$/i;

export const impossibleComparison: SyntaxRule = {
  id: 'impossible-comparison',
  title: 'Comparison that cannot hold',
  description:
    'A value is compared with `NaN`, with a new array or object, or its `typeof` with ' +
    'something that is no type name. In Python, it is compared with NaN, or by `is` with a literal.',
  help: 'Use Number.isNaN, Array.isArray, a test of the length, or the right type name.',
  severity: 'Medium',
  category: 'logic',
  cwe: 'CWE-570',
  limits:
    'It is silent when a working test of the kind, such as `Array.isArray`, stands next to ' +
    'it.',
  example: {
    buggy: `export const isMissing = (price) => price === NaN;`,
    fixed: `export const isMissing = (price) => Number.isNaN(price);`,
  },
  alsoFor: {
    python: pythonForm(
      'Compare values with ==, and test for NaN with math.isnan.',
      `def is_empty(items):\n    return items is []`,
      ' is [',
      ' == [',
    ),
  },
  tier: 'shown',
  note: 'this has one possible result',
  javascript: { BinaryExpression: inJavaScript },
  python: { comparison_operator: inPython },
};

/** Why `side` can never equal `other`. */
function mismatch(
  side: ts.Expression,
  other: ts.Expression,
  operator: string,
  walk: Walk,
): string | undefined {
  const name = side.kind === Kind.Identifier ? (side as ts.Identifier).text : undefined;
  if (name === 'NaN' && !walk.scopes.nearest(name))
    return 'NaN is not equal to, above or below anything';
  if (side.kind === Kind.ArrayLiteralExpression || side.kind === Kind.ObjectLiteralExpression) {
    return STRICT.includes(operator)
      ? 'a new array or object is identical to no other value'
      : undefined;
  }
  if (other.kind !== Kind.TypeOfExpression || !EQUALITY.includes(operator)) return undefined;
  const isWrong = ts.isStringLiteralLike(side)
    ? !TYPES.includes(side.text)
    : name === 'undefined' || side.kind === Kind.NullKeyword;
  return isWrong ? `typeof never gives ${walk.quote(side)}` : undefined;
}

function inJavaScript(node: ts.BinaryExpression, walk: Walk): void {
  const kind = operatorOf(node);
  if (!COMPARISON.includes(kind)) return;
  const [left, right] = [unwrap(node.left), unwrap(node.right)];
  const why = mismatch(right, left, kind, walk) ?? mismatch(left, right, kind, walk);
  if (why === undefined) return;
  // In `typeof a === 'array' || a instanceof Array` the other test does the work.
  const chain = binary(walk.parent, [UNEQUAL.includes(kind) ? '&&' : '||']);
  const isBackup = (at: ts.Node): unknown =>
    binary(at, ['instanceof']) ??
    (ts.isCallExpression(at) && /is(?:Array|NaN)$/.test(pathOf(at.expression) ?? ''));
  if (chain && search(chain, isBackup)) return;
  const result = UNEQUAL.includes(kind);
  walk.report(
    node,
    `${walk.quote(node)} is always ${result}: ${why}.`,
    `Even the value that this test looks for makes it ${result}`,
  );
}

function inPython(at: Node): Found | undefined {
  if (!/\bis\b|nan/i.test(at.text)) return undefined;
  const [left, operator, right] = comparisonOf(at) ?? [];
  if (!left || !right) return undefined;
  if ((operator === '==' || operator === '!=') && NAN.test(right.text)) {
    const claim = `${quote(at.text)} is always ${operator === '!='}.`;
    return { at, claim, trigger: 'Pass a NaN: it is equal to nothing, not even itself' };
  }
  // CPython keeps one copy of small integers, of single characters and of empty values.
  const isCopied =
    NEW_VALUE.test(right.type) ||
    right.type === 'float' ||
    (right.type === 'integer' && Number(right.text) > 256) ||
    (stringOf(right)?.replace(/\\./g, '_').length ?? 0) > 1;
  if (!operator?.startsWith('is') || !isCopied) return undefined;
  return {
    at,
    claim: `${quote(at.text)} compares with the identity of a literal, not with its value.`,
    trigger: `A value that equals ${quote(right.text)} but was made elsewhere is taken to differ`,
  };
}
