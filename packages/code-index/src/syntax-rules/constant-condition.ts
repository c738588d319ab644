import type { Node } from 'web-tree-sitter';
import {
  binary,
  COMPARISON,
  conditionOf,
  constantOf,
  EQUAL,
  LOGICAL,
  negated,
  operatorOf,
  pathOf,
  search,
  termsOf,
  UNEQUAL,
} from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { unwrap } from '../javascript/syntax.js';
import { ts } from '../javascript/typescript.js';
import { comparisonOf, isPure, literalOf, stringOf } from '../python/shapes.js';
import { field, parts } from '../python/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { pythonForm, type Found, type SyntaxRule } from './rule.js';

const TESTS = /^(?:if_statement|elif_clause|while_statement|if_clause|not_operator)$/;

export const constantCondition: SyntaxRule = {
  id: 'constant-condition',
  title: 'Condition that is always true or always false',
  description:
    "A condition such as `x === 'a' || 'b'` or `x !== 1 || x !== 2` gives one result for " +
    'every value.',
  help: 'Compare the value with each constant, and join !== tests with &&.',
  severity: 'Medium',
  category: 'logic',
  cwe: 'CWE-571',
  limits: 'It reads only strings and numbers that are written out, on the right of a comparison.',
  example: {
    buggy: `export const access = (role) => (role === 'admin' || 'owner' ? 'all' : 'none');`,
    fixed: `export const access = (role) => (role === 'admin' || role === 'owner' ? 'all' : 'none');`,
  },
  alsoFor: {
    python: pythonForm(
      'Test membership with in, join != tests with and, and write assert without parentheses.',
      `def access(role):\n    return 'all' if role == 'admin' or 'owner' else 'none'`,
      `== 'admin' or 'owner'`,
      `in ('admin', 'owner')`,
    ),
  },
  tier: 'shown',
  note: 'this has one possible result',
  restsOnEqualText: true,
  javascript: {
    IfStatement: inJavaScript,
    WhileStatement: inJavaScript,
    DoStatement: inJavaScript,
    ForStatement: inJavaScript,
    ConditionalExpression: inJavaScript,
  },
  python: { boolean_operator: constantChain, assert_statement: assertedTuple },
};

/** `x === 1` as its path and its constant. */
function constantTest(
  term: ts.Expression,
  operators: readonly string[],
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
  const isOr = operatorOf(chain) === '||';
  const terms = termsOf(chain, [operatorOf(chain)]);
  const seen = new Map<string, string>();
  for (const [at, term] of terms.entries()) {
    const value = constantOf(term);
    const before = value && isOr && terms[at - 1];
    if (before && constantTest(before, EQUAL) && value !== '0' && value !== '""') {
      return walk.report(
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

function inJavaScript(node: ts.Node, walk: Walk): void {
  const condition = conditionOf(node);
  if (condition) checkCondition(condition, walk);
}

/** Whether only the truth of an expression matters. */
function isCondition(node: Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (/^(?:boolean_operator|parenthesized_expression)$/.test(parent.type))
    return isCondition(parent);
  if (parent.type === 'conditional_expression') return parts(parent)[1]?.id === node.id;
  return parent.type === 'assert_statement'
    ? parts(parent)[0]?.id === node.id
    : TESTS.test(parent.type);
}

function constant(at: Node, result: boolean, trigger: string): Found {
  return {
    at,
    claim: `${quote(at.text)} is always ${result}.`,
    trigger,
  };
}

/** `x == 'a' or 'b'`, `'a' or 'b' in x`, and `x != 1 or x != 2`. */
function constantChain(node: Node): Found | undefined {
  const [left, right] = [field(node, 'left'), field(node, 'right')];
  if (!left || !right) return undefined;
  const [first, second] = [comparisonOf(left), comparisonOf(right)];
  if (!first && !second) return undefined;
  const isOr = field(node, 'operator')?.type === 'or';
  if (!first || !second) {
    const [bare, compared] = first ? [right, first[2]] : [left, second?.[0]];
    const isAlike = bare.type === compared?.type && literalOf(compared) !== undefined;
    const isTruthy = !!stringOf(bare) || (bare.type === 'integer' && Number(bare.text) > 1);
    if (!isOr || !isAlike || !isTruthy || !isCondition(node)) return undefined;
    return constant(
      node,
      true,
      `Any value passes, because ${quote(bare.text)} is tested by itself`,
    );
  }
  const operator = isOr ? '!=' : '==';
  if (first[1] !== operator || second[1] !== operator) return undefined;
  if (first[0].text !== second[0].text || !isPure(first[0])) return undefined;
  const [one, other] = [literalOf(first[2]), literalOf(second[2])];
  if (one === undefined || other === undefined || one === other) return undefined;
  if (first[2].type !== second[2].type) return undefined;
  return constant(node, isOr, `No value of ${quote(first[0].text)} equals both constants`);
}

function assertedTuple(node: Node): Found | undefined {
  const [test] = parts(node);
  if (test?.type !== 'tuple' || !parts(test).some(({ type }) => type !== 'list_splat'))
    return undefined;
  return constant(
    test,
    true,
    'The assertion passes when its test is false: a tuple with elements is truthy',
  );
}
