import { unwrap } from '../syntax.js';
import { ts } from '../typescript.js';
import {
  binary,
  COMPARISON,
  conditionOf,
  constantOf,
  EQUAL,
  EQUALITY,
  LOGICAL,
  negated,
  ORDER,
  pathOf,
  search,
  termsOf,
  UNEQUAL,
} from './shapes.js';
import type { Pattern, Walk } from './walk.js';

const Kind = ts.SyntaxKind;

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
const STRICT: readonly ts.SyntaxKind[] = [
  Kind.EqualsEqualsEqualsToken,
  Kind.ExclamationEqualsEqualsToken,
];
const POINTLESS_ON_ITSELF: readonly ts.SyntaxKind[] = [
  ...ORDER,
  ...EQUAL,
  Kind.MinusToken,
  Kind.SlashToken,
  Kind.PercentToken,
];

/** Why `side` can never equal `other`. */
function mismatch(
  side: ts.Expression,
  other: ts.Expression,
  operator: ts.SyntaxKind,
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

export const impossibleComparison: Pattern = {
  kinds: [Kind.BinaryExpression],
  check(node: ts.BinaryExpression, walk) {
    const { kind } = node.operatorToken;
    if (!COMPARISON.includes(kind)) return;
    const [left, right] = [unwrap(node.left), unwrap(node.right)];
    const why = mismatch(right, left, kind, walk) ?? mismatch(left, right, kind, walk);
    if (why === undefined) return;
    // In `typeof a === 'array' || a instanceof Array` the other test does the work.
    const chain = binary(walk.parent, [
      UNEQUAL.includes(kind) ? Kind.AmpersandAmpersandToken : Kind.BarBarToken,
    ]);
    const isBackup = (at: ts.Node): unknown =>
      binary(at, [Kind.InstanceOfKeyword]) ??
      (ts.isCallExpression(at) && /is(?:Array|NaN)$/.test(pathOf(at.expression) ?? ''));
    if (chain && search(chain, isBackup)) return;
    const result = UNEQUAL.includes(kind);
    walk.report(
      'impossible-comparison',
      node,
      `${walk.quote(node)} is always ${result}: ${why}.`,
      `Even the value that this test looks for makes it ${result}`,
    );
  },
};

/** `x === 1` as its path and its constant. */
function constantTest(
  term: ts.Expression,
  operators: readonly ts.SyntaxKind[],
): { path: string; value: string } | undefined {
  const test = binary(term, operators);
  const value = test && constantOf(test.right);
  if (!test || value === undefined) return undefined;
  const left = unwrap(test.left);
  const path = pathOf(ts.isTypeOfExpression(left) ? left.expression : left);
  if (path === undefined) return undefined;
  return { path: ts.isTypeOfExpression(left) ? `typeof ${path}` : path, value };
}

function checkCondition(condition: ts.Expression, walk: Walk): void {
  const inner = negated(unwrap(condition));
  if (inner) return checkCondition(inner, walk);
  const chain = binary(condition, LOGICAL);
  if (!chain) return;
  const isOr = chain.operatorToken.kind === Kind.BarBarToken;
  const terms = termsOf(chain, [chain.operatorToken.kind]);
  const seen = new Map<string, string>();
  for (const [at, term] of terms.entries()) {
    const value = constantOf(term);
    const before = value && isOr && terms[at - 1];
    if (before && constantTest(before, EQUAL) && value !== '0' && value !== '""') {
      return walk.report(
        'constant-condition',
        chain,
        `The condition is always true: ${walk.quote(term)} stands alone and is compared with nothing.`,
        'A value that is none of those listed passes the test too',
      );
    }
    const test = constantTest(term, isOr ? UNEQUAL : EQUAL);
    const earlier = test && seen.get(test.path);
    // Loose equality lets one value match both 1 and '1'.
    if (
      test &&
      earlier &&
      earlier !== test.value &&
      earlier.startsWith('"') === test.value.startsWith('"')
    ) {
      return walk.report(
        'constant-condition',
        chain,
        `The condition is always ${isOr}: ${walk.quote(test.path)} cannot be both ${walk.quote(earlier)} and ${walk.quote(test.value)}.`,
        `When ${walk.quote(test.path)} is ${walk.quote(earlier)}, the test is still ${isOr}`,
      );
    }
    if (test) seen.set(test.path, test.value);
    else if (!binary(term, COMPARISON) || search(term, ts.isCallExpression)) seen.clear();
    checkCondition(term, walk);
  }
}

export const constantCondition: Pattern = {
  kinds: [
    Kind.IfStatement,
    Kind.WhileStatement,
    Kind.DoStatement,
    Kind.ForStatement,
    Kind.ConditionalExpression,
  ],
  check(node, walk) {
    const condition = conditionOf(node);
    if (condition) checkCondition(condition, walk);
  },
};

export const sameOperands: Pattern = {
  kinds: [Kind.BinaryExpression],
  check(node: ts.BinaryExpression, walk) {
    const { left, right, operatorToken } = node;
    const assigns = operatorToken.kind === Kind.EqualsToken;
    if (left.kind !== right.kind || (!assigns && !POINTLESS_ON_ITSELF.includes(operatorToken.kind)))
      return;
    const path = pathOf(left);
    if (path === undefined || path !== pathOf(right)) return;
    if (!assigns) {
      // `x === x` is the test for "not NaN".
      if (ts.isIdentifier(unwrap(left)) && EQUAL.includes(operatorToken.kind)) return;
      return walk.report(
        'identical-operands',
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
      'identical-operands',
      node,
      `${walk.quote(node)} assigns a value to itself.`,
      `The argument for ${walk.quote(name)} is not stored by this line`,
    );
  },
};
