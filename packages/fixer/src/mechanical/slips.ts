import { ts } from 'ts-morph';
import { Exceptions } from '../program/exceptions.js';
import { responseAt } from '../program/handlers.js';
import type { Origin } from '../program/origins.js';
import { bare, isWritten, wrapped } from '../program/source-file.js';
import { callOf, callTaking, calledName, hasOperator } from '../program/syntax.js';
import { decline, insert, replace, type Repair, type Site } from './site.js';

export function fixMissingAwait({ finding, node, program }: Site): Repair {
  const owner = ts.findAncestor(
    node.parent,
    (one) => ts.isFunctionLike(one) || ts.isParameter(one) || ts.isClassLike(one),
  );
  const isAsync =
    owner &&
    ts.isFunctionLike(owner) &&
    ts.getCombinedModifierFlags(owner) & ts.ModifierFlags.Async;
  if (!isAsync) decline('the function is not async, and its callers would have to change');
  const { parent } = node;
  const tight =
    ts.isPropertyAccessExpression(parent) ||
    ts.isElementAccessExpression(parent) ||
    ts.isNonNullExpression(parent) ||
    ts.isShorthandPropertyAssignment(parent) ||
    callOf(node) !== undefined ||
    (ts.isBinaryExpression(parent) && parent.operatorToken.getText() === '**');
  if (tight || !(ts.isCallExpression(node) || ts.isIdentifier(node)))
    decline('it is not certain what to await');
  // The framework may have answered for the rejection, which from here on goes to the `catch`.
  const isCaughtInHandler = finding.ruleId === 'promise-escapes-try' && responseAt(node);
  if (isCaughtInHandler && !new Exceptions(program).isAnswered(node)) {
    decline('the catch that would get the error may leave the request unanswered');
  }
  return { edits: [insert(node.getStart(), 'await ')], summary: 'Awaits the promise.' };
}

export function fixIndexPastEnd({ source, node }: Site): Repair {
  const loop = wrapped(node).parent;
  if (!ts.isBinaryExpression(node) || !ts.isForStatement(loop))
    decline("the test is not the loop's whole condition");
  const operator = node.operatorToken.getText();
  const [index, bound] = operator === '<=' ? [node.left, node.right] : [node.right, node.left];
  const start = source
    .all(ts.isVariableDeclaration, loop.initializer ?? node)
    .find(({ name }) => name.getText() === index.getText());
  // A loop from 1 may want `list[i - 1]` instead.
  if (
    start?.initializer?.getText() !== '0' ||
    !/^[<>]=$/.test(operator) ||
    !bound.getText().endsWith('.length')
  ) {
    decline('the loop does not count from 0 to the length');
  }
  // Only a round that does nothing but read its own element is sure to be one too many.
  const readsOwn = (use: ts.Node): boolean => {
    const access = ts.findAncestor(use, (one) =>
      ts.isStatement(one) ? 'quit' : ts.isElementAccessExpression(one),
    );
    if (access) return access === use.parent && !isWritten(access) && !isTested(access);
    const call = callTaking(ts.isBinaryExpression(use.parent) ? use.parent : use);
    return !isTested(use) && !(call && /^(slice|sub\w+|splice|at)$/.test(calledName(call)));
  };
  const uses = source.usesOf(start).filter((use) => use.pos >= loop.statement.pos);
  if (!uses.every((use) => use.end <= loop.end && readsOwn(use))) {
    decline('the last round may be needed, or another index may be past the end too');
  }
  return {
    edits: [replace(node.operatorToken, operator.charAt(0))],
    summary: 'Stops the loop before the length.',
  };
}

function isTested(node: ts.Node): boolean {
  const { parent } = node;
  return ts.isIfStatement(parent) || hasOperator(parent, /^([!=]==?|\?\?|\|\|)$/);
}

export function fixNumericSort({ source, node }: Site): Repair {
  if (!ts.isCallExpression(node) || node.arguments.length > 0) decline('the call has arguments');
  if (/BigInt|bigint|\dn\b/.test(source.text)) decline('the numbers may be bigints');
  const modern = source.typed || /=>|\b(const|let)\s/.test(source.text);
  const comparator = modern ? '(a, b) => a - b' : 'function (a, b) { return a - b; }';
  return { edits: [insert(node.end - 1, comparator)], summary: 'Sorts by value.' };
}

export function fixNanComparison(site: Site): Repair {
  const { source, node } = site;
  const operator = ts.isBinaryExpression(node) ? node.operatorToken.getText() : '';
  if (!ts.isBinaryExpression(node) || !/^[!=]==?$/.test(operator))
    decline('it is not certain what was meant');
  const isNan = (side: ts.Node): boolean => /^(Number\.)?NaN$/.test(bare(side).getText());
  const [other, second] = [node.left, node.right].filter((side) => !isNan(side));
  if (!other || second || source.lookUp('Number', node))
    decline('it is not certain what was meant');
  // Number.isNaN is false for every string and date, so the test would still never hold.
  const isOther = ({ kind, alteredBy, library }: Origin): boolean =>
    kind === 'text' || (kind === 'input' && !alteredBy) || library === 'Date';
  if (site.originsOf(other).some(isOther)) decline('the value may not be a number');
  const text = `${operator.startsWith('!') ? '!' : ''}Number.isNaN(${other.getText()})`;
  return { edits: [replace(node, text)], summary: 'Tests with Number.isNaN.' };
}

export function fixConstantAssignment({ source, node }: Site): Repair {
  const target = ts.isBinaryExpression(node)
    ? node.left
    : (node as ts.PostfixUnaryExpression).operand;
  const found = target && ts.isIdentifier(target) ? source.declarationOf(target) : undefined;
  const list = found && ts.isVariableDeclaration(found) ? found.parent : undefined;
  if (
    !list ||
    !ts.isVariableDeclarationList(list) ||
    list.declarations.length > 1 ||
    !list.getText().startsWith('const')
  ) {
    decline('the constant is not declared on its own');
  }
  // `if (x = 1)` wants a comparison, and a shared constant may be meant to stay.
  const { parent } = wrapped(node);
  const isStep =
    ts.isExpressionStatement(parent) || (ts.isForStatement(parent) && parent.incrementor === node);
  const home = ts.findAncestor(list, ts.isFunctionLike);
  if (!isStep || home === undefined || home !== ts.findAncestor(node, ts.isFunctionLike)) {
    decline('the assignment, and not the declaration, may be the mistake');
  }
  const start = list.getStart();
  return {
    edits: [{ start, end: start + 'const'.length, text: 'let' }],
    summary: 'Declares the variable with let.',
  };
}
