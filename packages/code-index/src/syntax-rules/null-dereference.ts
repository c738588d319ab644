import type { Node } from 'web-tree-sitter';
import { nilAfterFailure, nilAfterTest, nilError, nilMap } from '../go/nil-uses.js';
import {
  binary,
  EQUAL,
  hasEffect,
  isDeferred,
  LOGICAL,
  negated,
  operatorOf,
  pathOf,
  rootOf,
  termsOf,
  UNEQUAL,
  writeTarget,
} from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { unwrap } from '../javascript/syntax.js';
import { Kind, ts } from '../javascript/typescript.js';
import { all, bindingsOf, comparisonOf, isExpectedToFail, isPath } from '../python/shapes.js';
import { field, parts, unwrap as unwrapPython } from '../python/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { goForm, pythonForm, type Found, type SyntaxRule } from './rule.js';

const SHORT_CIRCUIT: readonly string[] = [...LOGICAL, '??'];
/** Long chains of `&&` would otherwise be read once for each link. */
const MAX_TEST_LENGTH = 400;
const CONDITIONAL = ['boolean_operator', 'conditional_expression', 'lambda', 'named_expression'];
const SIMPLE = /^(?:(?:expression|return|raise)_statement|call|assignment|augmented_assignment)$/;

export const nullDereference: SyntaxRule = {
  id: 'null-dereference',
  title: 'Property of a value that is known to be empty',
  description:
    'A property is used in the very branch that has found its owner null, undefined, None, nil or falsy.',
  help: 'Correct the test, which is probably inverted or has && for ||.',
  severity: 'Medium',
  category: 'logic',
  cwe: 'CWE-476',
  limits:
    'It follows a branch only up to its first call, loop or further test. In Go a method may accept nil, so only `Error` counts.',
  example: {
    buggy: `export const isEmpty = (list) => !list && list.length === 0;`,
    fixed: `export const isEmpty = (list) => !list || list.length === 0;`,
  },
  alsoFor: {
    python: pythonForm(
      'Correct the test, which is probably inverted or confuses and with or.',
      `def is_guest(user):\n    return user is None and user.anonymous`,
      ' and ',
      ' or ',
    ),
    go: goForm(
      'Correct the test, which is probably inverted, confuses && with ||, or is of another value.',
      `func IsGuest(user *User) bool {\n\treturn user == nil && user.Anonymous\n}`,
      '&&',
      '||',
    ),
  },
  tier: 'shown',
  note: 'the value is empty here',
  javascript: {
    IfStatement: inJavaScript,
    ConditionalExpression: inJavaScript,
    BinaryExpression: inJavaScript,
  },
  python: {
    boolean_operator: noneInOperand,
    if_statement: noneInBranch,
    elif_clause: noneInBranch,
  },
  go: {
    binary_expression: nilAfterTest,
    if_statement: nilAfterFailure,
    call_expression: nilError,
    var_declaration: nilMap,
  },
};

/** The path that is null, undefined or falsy when the term has this outcome. */
function emptyPath(term: ts.Expression, outcome: boolean): string | undefined {
  const inner = negated(term);
  if (inner) return emptyPath(unwrap(inner), !outcome);
  const test = binary(term, outcome ? EQUAL : UNEQUAL);
  if (!test) return outcome ? undefined : pathOf(term);
  const { left, right } = test;
  if (ts.isTypeOfExpression(left))
    return ts.isStringLiteral(right) && right.text === 'undefined'
      ? pathOf(left.expression)
      : undefined;
  const isNull =
    right.kind === Kind.NullKeyword || (ts.isIdentifier(right) && right.text === 'undefined');
  return isNull ? pathOf(left) : undefined;
}

/** The first access through `path` that is sure to run before anything can change it. */
function firstAccess(branch: ts.Node, path: string, isFixed: boolean): ts.Node | undefined {
  const root = rootOf(path);
  const visit = (node: ts.Node): ts.Node | 'stop' | undefined => {
    if (node.kind < Kind.FirstNode || isDeferred(node)) return undefined;
    switch (node.kind) {
      case Kind.PropertyAccessExpression:
      case Kind.ElementAccessExpression: {
        const { expression, questionDotToken } = node as ts.AccessExpression;
        if (pathOf(expression) !== path) break;
        return questionDotToken ? 'stop' : node;
      }
      case Kind.IfStatement:
        return visit((node as ts.IfStatement).expression) ?? 'stop';
      case Kind.ConditionalExpression:
        return visit((node as ts.ConditionalExpression).condition) ?? 'stop';
      case Kind.VariableDeclaration: {
        const { name } = node as ts.VariableDeclaration;
        if (!ts.isIdentifier(name) || name.text === root) return 'stop';
        break;
      }
      case Kind.ReturnStatement:
      case Kind.ThrowStatement:
        return ts.forEachChild(node, visit) ?? 'stop';
      case Kind.ExpressionStatement:
      case Kind.VariableStatement:
        break;
      default:
        if (node.kind >= Kind.FirstStatement && node.kind <= Kind.LastStatement) return 'stop';
    }
    const choice = binary(node, SHORT_CIRCUIT);
    if (choice) return visit(choice.left) ?? 'stop';
    const found = ts.forEachChild(node, visit);
    if (found || !hasEffect(node)) return found;
    const target = writeTarget(node);
    // A call may be an assertion that never returns.
    if (!target) return 'stop';
    const written = pathOf(target);
    return written === undefined || written === root || !isFixed ? 'stop' : undefined;
  };
  const found = visit(branch);
  return found === 'stop' ? undefined : found;
}

function checkBranch(
  test: ts.Expression,
  outcome: boolean,
  branch: ts.Node | undefined,
  walk: Walk,
): void {
  if (!branch || test.end - test.pos > MAX_TEST_LENGTH) return;
  const terms = termsOf(test, [outcome ? '&&' : '||']);
  // An earlier term could be undone by a later one, so only the last counts.
  const last = terms.at(-1);
  const path = last && emptyPath(last, outcome);
  if (!last || path === undefined) return;
  const access = firstAccess(branch, path, path === rootOf(path));
  if (!access) return;
  // After `x !== undefined && !x` the value may be an empty string, which has properties.
  if (terms.some((term) => term !== last && emptyPath(term, !outcome) === path)) return;
  walk.report(
    access,
    `${walk.quote(access)} is reached only when the test before it has found ${walk.quote(path)} empty.`,
    `When ${walk.quote(path)} is null or undefined, this throws a TypeError`,
  );
}

function inJavaScript(
  node: ts.IfStatement | ts.ConditionalExpression | ts.BinaryExpression,
  walk: Walk,
): void {
  if (node.kind === Kind.IfStatement) {
    checkBranch(node.expression, true, node.thenStatement, walk);
    checkBranch(node.expression, false, node.elseStatement, walk);
  } else if (node.kind === Kind.ConditionalExpression) {
    checkBranch(node.condition, true, node.whenTrue, walk);
    checkBranch(node.condition, false, node.whenFalse, walk);
  } else if (LOGICAL.includes(operatorOf(node))) {
    checkBranch(node.left, operatorOf(node) === '&&', node.right, walk);
  }
}

/** The name or path that is `None` when `test` has this outcome. */
function noneWhen(test: Node | undefined, outcome: boolean): string | undefined {
  if (!test?.text.includes('None')) return undefined;
  const [left, operator, right] = comparisonOf(test) ?? [];
  const isShown = right?.type === 'none' && operator === (outcome ? 'is' : 'is not');
  return isShown && isPath(left) ? left.text : undefined;
}

/** The use of an attribute or element of `name` that evaluating `code` cannot avoid. */
function dereference(code: Node | undefined, name: string): Found | undefined {
  if (!code?.text.includes(name) || all(code, ...CONDITIONAL).length > 0) return undefined;
  const at = all(code, 'attribute', 'subscript').find(
    (use) => use.firstNamedChild?.text === name && !field(use, 'attribute')?.text.startsWith('__'),
  );
  // A call that ends earlier may have filled a field, and a comprehension may reuse the name.
  const isChanged = (use: Node): boolean =>
    (name.includes('.') && all(code, 'call').some(({ endIndex }) => endIndex <= use.startIndex)) ||
    bindingsOf(code, name).some(({ type }) => type !== 'assignment');
  if (!at || isChanged(at) || isExpectedToFail(at)) return undefined;
  return {
    at,
    claim: `${quote(at.text)} is used where ${quote(name)} is known to be None.`,
    trigger: `When ${quote(name)} is None, this raises ${at.type === 'attribute' ? 'an AttributeError' : 'a TypeError'}`,
  };
}

function noneInOperand(node: Node): Found | undefined {
  const name = noneWhen(field(node, 'left'), field(node, 'operator')?.type === 'and');
  const right = field(node, 'right');
  return name && right ? dereference(unwrapPython(right), name) : undefined;
}

function noneInBranch(node: Node): Found | undefined {
  const test = field(node, 'condition');
  const inBody = noneWhen(test, true);
  const name = inBody ?? noneWhen(test, false);
  if (!name) return undefined;
  const other = field(node, 'alternative');
  const [first] = parts(inBody ? field(node, 'consequence') : other && field(other, 'body'));
  return first && SIMPLE.test(first.type) ? dereference(first, name) : undefined;
}
