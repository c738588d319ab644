import { unwrap } from '../syntax.js';
import { ts } from '../typescript.js';
import {
  binary,
  EQUAL,
  hasEffect,
  isDeferred,
  LOGICAL,
  negated,
  pathOf,
  rootOf,
  termsOf,
  UNEQUAL,
  writeTarget,
} from './shapes.js';
import type { Pattern, Walk } from './walk.js';

const Kind = ts.SyntaxKind;
const SHORT_CIRCUIT: readonly ts.SyntaxKind[] = [...LOGICAL, Kind.QuestionQuestionToken];
/** Long chains of `&&` would otherwise be read once for each link. */
const MAX_TEST_LENGTH = 400;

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
  const terms = termsOf(test, [outcome ? Kind.AmpersandAmpersandToken : Kind.BarBarToken]);
  // An earlier term could be undone by a later one, so only the last counts.
  const last = terms.at(-1);
  const path = last && emptyPath(last, outcome);
  if (!last || path === undefined) return;
  const access = firstAccess(branch, path, path === rootOf(path));
  if (!access) return;
  // After `x !== undefined && !x` the value may be an empty string, which has properties.
  if (terms.some((term) => term !== last && emptyPath(term, !outcome) === path)) return;
  walk.report(
    'null-dereference',
    access,
    `${walk.quote(access)} is reached only when the test before it has found ${walk.quote(path)} empty.`,
    `When ${walk.quote(path)} is null or undefined, this throws a TypeError`,
  );
}

export const nullDereference: Pattern = {
  kinds: [Kind.IfStatement, Kind.ConditionalExpression, Kind.BinaryExpression],
  check(node: ts.IfStatement | ts.ConditionalExpression | ts.BinaryExpression, walk) {
    if (node.kind === Kind.IfStatement) {
      checkBranch(node.expression, true, node.thenStatement, walk);
      checkBranch(node.expression, false, node.elseStatement, walk);
    } else if (node.kind === Kind.ConditionalExpression) {
      checkBranch(node.condition, true, node.whenTrue, walk);
      checkBranch(node.condition, false, node.whenFalse, walk);
    } else if (LOGICAL.includes(node.operatorToken.kind)) {
      checkBranch(
        node.left,
        node.operatorToken.kind === Kind.AmpersandAmpersandToken,
        node.right,
        walk,
      );
    }
  },
};
