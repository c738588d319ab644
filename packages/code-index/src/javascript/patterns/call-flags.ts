import { Flag } from '../../ir/module-ir.js';
import {
  conditionOf,
  constantOf,
  EQUALITY,
  hasEffect,
  LOGICAL,
  methodCall,
  negated,
  operatorOf,
  ORDER,
  pathOf,
  search,
  termsOf,
} from './shapes.js';
import type { Visitor, Walk } from './walk.js';
import { unwrap } from '../syntax.js';
import { Kind, ts } from '../typescript.js';

const RELEASING = /^(?:release|close|end|destroy|dispose|disconnect|unlock)$/;
const NUMERIC: readonly string[] = [...ORDER, '+', '-', '*', '/', '%'];

/** They mark the calls that are faulty or not depending on what they resolve to. */
export const CALL_FLAGS: readonly Visitor[] = [
  { WhileStatement: repeatedCall, DoStatement: repeatedCall, ForStatement: repeatedCall },
  { TryStatement: returnedInTry },
  {
    IfStatement: testedCall,
    WhileStatement: testedCall,
    DoStatement: testedCall,
    ConditionalExpression: testedCall,
    PrefixUnaryExpression: testedCall,
    BinaryExpression: testedCall,
  },
];

/** Marks the calls that drive a loop, such as a scan with a global regular expression. */
function repeatedCall(node: ts.Node, walk: Walk): void {
  const condition = conditionOf(node);
  if (condition) for (const term of termsOf(condition, LOGICAL)) walk.mark(term, Flag.Repeated);
}

/** Marks the returned calls whose promise would outlive a `catch` or a `finally`. */
function returnedInTry({ tryBlock, catchClause, finallyBlock }: ts.TryStatement, walk: Walk): void {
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
}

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
function testedCall(node: ts.Node, walk: Walk): void {
  if (!ts.isBinaryExpression(node)) {
    const test = conditionOf(node) ?? negated(node);
    if (test) for (const term of termsOf(test, LOGICAL)) markTested(term, walk);
    return;
  }
  const { left, right } = node;
  const operator = operatorOf(node);
  const isLiteral = (): boolean =>
    right.kind === Kind.TrueKeyword ||
    right.kind === Kind.FalseKeyword ||
    constantOf(right) !== undefined;
  if (NUMERIC.includes(operator)) {
    markTested(left, walk);
    markTested(right, walk);
  } else if (LOGICAL.includes(operator) || (EQUALITY.includes(operator) && isLiteral())) {
    markTested(left, walk);
  }
}
