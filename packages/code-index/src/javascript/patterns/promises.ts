import { Flag } from '../../ir/module-ir.js';
import { boundNames, hasModifier, unwrap } from '../syntax.js';
import { ts } from '../typescript.js';
import {
  conditionOf,
  constantOf,
  declares,
  EQUALITY,
  hasEffect,
  LOGICAL,
  mentions,
  methodCall,
  negated,
  ORDER,
  pathOf,
  rootOf,
  search,
  termsOf,
  writeTarget,
} from './shapes.js';
import type { Pattern, Walk } from './walk.js';

const Kind = ts.SyntaxKind;

const NUMERIC: readonly ts.SyntaxKind[] = [
  ...ORDER,
  Kind.PlusToken,
  Kind.MinusToken,
  Kind.AsteriskToken,
  Kind.SlashToken,
  Kind.PercentToken,
];
const COLLECTING: readonly string[] = ['push', 'unshift', 'add', 'set'];
const RELEASING = /^(?:release|close|end|destroy|dispose|disconnect|unlock)$/;

function markTested(node: ts.Expression, walk: Walk): void {
  let value = unwrap(node);
  if (value.kind === Kind.Identifier) {
    const binding = walk.scopes.nearest((value as ts.Identifier).text);
    const { declaration } = binding ?? {};
    if (binding?.kind !== 'const' || binding.owner !== walk.owner || !declaration?.initializer)
      return;
    if (declaration.name.kind !== Kind.Identifier) return;
    value = declaration.initializer;
  }
  if (value.kind === Kind.CallExpression && !(value.flags & ts.NodeFlags.OptionalChain))
    walk.mark(value, Flag.Tested);
}

/** Marks the calls whose result is used as a truth value or a number. */
export const testedCall: Pattern = {
  kinds: [
    Kind.IfStatement,
    Kind.WhileStatement,
    Kind.DoStatement,
    Kind.ConditionalExpression,
    Kind.PrefixUnaryExpression,
    Kind.BinaryExpression,
  ],
  check(node, walk) {
    if (!ts.isBinaryExpression(node)) {
      const test = conditionOf(node) ?? negated(node);
      if (test) for (const term of termsOf(test, LOGICAL)) markTested(term, walk);
      return;
    }
    const { left, right, operatorToken } = node;
    const isLiteral = (): boolean =>
      right.kind === Kind.TrueKeyword ||
      right.kind === Kind.FalseKeyword ||
      constantOf(right) !== undefined;
    if (NUMERIC.includes(operatorToken.kind)) {
      markTested(left, walk);
      markTested(right, walk);
    } else if (
      LOGICAL.includes(operatorToken.kind) ||
      (EQUALITY.includes(operatorToken.kind) && isLiteral())
    ) {
      markTested(left, walk);
    }
  },
};

/** Marks the returned calls whose promise would outlive a `catch` or a `finally`. */
export const returnedInTry: Pattern = {
  kinds: [Kind.TryStatement],
  check({ tryBlock, catchClause, finallyBlock }: ts.TryStatement, walk) {
    const last = tryBlock.statements.at(-1);
    const call = last && ts.isReturnStatement(last) && last.expression && unwrap(last.expression);
    if (!call || !ts.isCallExpression(call)) return;
    const frees = (node: ts.Node): boolean => {
      const method = methodCall(node);
      const name = method && RELEASING.test(method.name) ? pathOf(method.receiver) : undefined;
      return name !== undefined && !!search(call, (at) => pathOf(at) === name);
    };
    if (finallyBlock && search(finallyBlock, frees)) {
      walk.mark(call, Flag.OutlivesFinally);
    } else if (catchClause) {
      const mayThrow = (node: ts.Node): boolean =>
        node !== call && (hasEffect(node) || ts.isThrowStatement(node));
      walk.mark(call, search(tryBlock, mayThrow) ? Flag.OutlivesSharedCatch : Flag.OutlivesCatch);
    }
  },
};

export const asyncForEach: Pattern = {
  kinds: [Kind.ExpressionStatement],
  check(node: ts.ExpressionStatement, walk) {
    const { expression } = node;
    const call = methodCall(ts.isAwaitExpression(expression) ? expression.expression : expression);
    const callback = call?.name === 'forEach' ? call.values[0] : undefined;
    if (!callback || !(ts.isArrowFunction(callback) || ts.isFunctionExpression(callback))) return;
    const pause =
      hasModifier(callback, Kind.AsyncKeyword) && search(callback.body, ts.isAwaitExpression);
    if (!pause) return;
    const own = callback.parameters.flatMap(({ name }) => boundNames(name));
    const filled = new Set<string>();
    search(callback.body, (at) => {
      const method = methodCall(at);
      const target = method && COLLECTING.includes(method.name) ? method.receiver : writeTarget(at);
      const path = target && at.end >= pause.end ? pathOf(target) : undefined;
      if (path !== undefined) filled.add(rootOf(path));
    });
    const shared = [...filled].filter(
      (name) => !own.includes(name) && !declares(callback.body, name),
    );
    for (const next of walk.following(node, walk.parent)) {
      const name = shared.find((each) => mentions(next, each));
      if (name !== undefined) {
        return walk.report(
          'async-foreach',
          expression,
          `forEach does not wait for its async callback, so ${walk.quote(name)} is read before it is filled.`,
          `With one element or more, ${walk.quote(next)} runs while the callbacks still wait at ${walk.quote(pause)}`,
        );
      }
      // The code may be waiting for the callbacks in some other way.
      if (search(next, ts.isAwaitExpression)) return;
    }
  },
};
