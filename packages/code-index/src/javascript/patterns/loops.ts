import { Flag } from '../../ir/module-ir.js';
import { ts } from '../typescript.js';
import {
  ABOVE,
  BELOW,
  binary,
  COMPARISON,
  conditionOf,
  constantOf,
  declares,
  EQUAL,
  isExit,
  LOGICAL,
  mentions,
  methodCall,
  negated,
  ORDER,
  pathOf,
  rootOf,
  search,
  termsOf,
  writes,
  writeTarget,
} from './shapes.js';
import type { Pattern, Walk } from './walk.js';

const Kind = ts.SyntaxKind;

interface Counter {
  name: string;
  rises: boolean;
  test: ts.BinaryExpression;
}

/** The counter of a loop that compares it with a bound and changes it in its header alone. */
function counterOf({ incrementor: step, condition }: ts.ForStatement): Counter | undefined {
  const target = step && writeTarget(step);
  const test = binary(condition, ORDER);
  if (!step || !target || !test || !ts.isIdentifier(target) || pathOf(test.left) !== target.text)
    return undefined;
  const jump = binary(step, [Kind.PlusEqualsToken, Kind.MinusEqualsToken]);
  if (ts.isBinaryExpression(step) && !(jump && ts.isNumericLiteral(jump.right))) return undefined;
  const operator = jump?.operatorToken.kind ?? (step as ts.PostfixUnaryExpression).operator;
  const rises = operator === Kind.PlusPlusToken || operator === Kind.PlusEqualsToken;
  return { name: target.text, rises, test };
}

function isSteady({ name }: Counter, { statement }: ts.ForStatement): boolean {
  return !writes(statement, name) && !declares(statement, name);
}

function isTested(node: ts.Node, parent: ts.Node): boolean {
  return (
    conditionOf(parent) === node ||
    !!negated(parent) ||
    !!binary(parent, [...COMPARISON, ...LOGICAL, Kind.QuestionQuestionToken]) ||
    ts.isTypeOfExpression(parent) ||
    ts.isSwitchStatement(parent) ||
    ts.isOptionalChain(parent)
  );
}

function checkOverrun(loop: ts.ForStatement, counter: Counter, walk: Walk): void {
  const { name, test } = counter;
  const { right: bound } = test;
  if (!ts.isPropertyAccessExpression(bound) || bound.name.text !== 'length') return;
  const list = pathOf(bound.expression);
  if (list === undefined || !isSteady(counter, loop)) return;
  const element = `${list}[${name}]`;
  const watched = [name, element];
  search(loop.statement, (node, parent) => {
    if (node === parent || pathOf(node) !== element) return;
    const alias = ts.isVariableDeclaration(parent) ? parent.name : writeTarget(parent);
    if (alias) watched.push(pathOf(alias) ?? '');
  });
  const isGuarded = (node: ts.Node, parent: ts.Node): boolean =>
    watched.includes(pathOf(node) ?? '?') &&
    (isTested(node, parent) || (pathOf(node) === element && writeTarget(parent) === node));
  const read = search(loop.statement, (node) => pathOf(node) === element);
  if (!read || search(loop.statement, isGuarded)) return;
  walk.report(
    'index-past-end',
    test,
    `The loop runs once too often and reads ${walk.quote(read)} past the end.`,
    `In the last pass ${walk.quote(name)} equals ${walk.quote(bound)}, so ${walk.quote(read)} is undefined`,
  );
}

export const countingLoop: Pattern = {
  kinds: [Kind.ForStatement],
  check(loop: ts.ForStatement, walk) {
    const counter = counterOf(loop);
    if (!counter) return;
    const { name, rises, test } = counter;
    const { kind } = test.operatorToken;
    if (rises && kind === Kind.LessThanEqualsToken) return checkOverrun(loop, counter, walk);
    if (!(rises ? ABOVE : BELOW).includes(kind) || !isSteady(counter, loop)) return;
    if (writes(loop.statement, rootOf(pathOf(test.right) ?? ''))) return;
    walk.report(
      'wrong-loop-direction',
      test,
      `The loop counts ${walk.quote(name)} ${rises ? 'up' : 'down'}, away from its bound.`,
      `If ${walk.quote(test)} holds at the start it holds for ever; if not, the body never runs`,
    );
  },
};

/** Marks the calls that drive a loop, such as a scan with a global regular expression. */
export const repeatedCall: Pattern = {
  kinds: [Kind.WhileStatement, Kind.DoStatement, Kind.ForStatement],
  check(node, walk) {
    const condition = conditionOf(node);
    if (condition) for (const term of termsOf(condition, LOGICAL)) walk.mark(term, Flag.Repeated);
  },
};

export const spliceInLoop: Pattern = {
  kinds: [Kind.CallExpression],
  check(node: ts.CallExpression, walk) {
    const [index, count] = node.arguments;
    const call = node.arguments.length === 2 ? methodCall(node) : undefined;
    if (call?.name !== 'splice' || !index || !count || constantOf(count) !== '1') return;
    const around = walk.enclosing();
    const loop = around.find((at) => ts.isIterationStatement(at, false));
    if (!loop || !ts.isForStatement(loop)) return;
    const counter = counterOf(loop);
    const list = pathOf(call.receiver);
    if (
      !counter?.rises ||
      list === undefined ||
      pathOf(index) !== counter.name ||
      !isSteady(counter, loop)
    )
      return;
    if (!search(loop.statement, (at) => pathOf(at) === `${list}[${counter.name}]`)) return;
    for (const at of around.slice(0, around.indexOf(loop))) {
      if (isExit(at) || walk.following(node, at).some((next) => search(next, isExit))) return;
      // A search for one particular element has nothing left to skip.
      const match =
        ts.isIfStatement(at) &&
        search(at.expression, (term) => {
          const test = binary(term, EQUAL);
          return (
            test &&
            constantOf(test.right) === undefined &&
            !mentions(test.right, 'undefined') &&
            (pathOf(test.right) !== undefined || ts.isCallExpression(test.right))
          );
        });
      if (match) return;
    }
    walk.report(
      'splice-skips-element',
      node,
      `Removing from ${walk.quote(list)} in a forward loop skips the next element.`,
      'With two neighbours that should both go, the second moves into the gap, is never examined and stays',
    );
  },
};
