import {
  binary,
  COMPARISON,
  conditionOf,
  counterOf,
  isSteady,
  LOGICAL,
  negated,
  operatorOf,
  pathOf,
  search,
  writeTarget,
} from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { ts } from '../javascript/typescript.js';
import type { SyntaxRule } from './rule.js';

export const indexPastEnd: SyntaxRule = {
  id: 'index-past-end',
  title: 'Loop reads past the end',
  description: 'A loop runs while `i <= list.length` and reads `list[i]` with no check.',
  help: 'Compare with < instead of <=.',
  severity: 'Medium',
  category: 'edge-case',
  cwe: 'CWE-193',
  limits: 'It reads only `for` loops, and any test of the index or the element silences it.',
  example: {
    buggy: `export function sum(list) {
  let total = 0;
  for (let i = 0; i <= list.length; i++) total += list[i];
  return total;
}`,
    fixed: `export function sum(list) {
  let total = 0;
  for (let i = 0; i < list.length; i++) total += list[i];
  return total;
}`,
  },
  tier: 'shown',
  note: 'this lets the index reach the length',
  javascript: { ForStatement: inJavaScript },
};

function isTested(node: ts.Node, parent: ts.Node): boolean {
  return (
    conditionOf(parent) === node ||
    !!negated(parent) ||
    !!binary(parent, [...COMPARISON, ...LOGICAL, '??']) ||
    ts.isTypeOfExpression(parent) ||
    ts.isSwitchStatement(parent) ||
    ts.isOptionalChain(parent)
  );
}

function inJavaScript(loop: ts.ForStatement, walk: Walk): void {
  const counter = counterOf(loop);
  if (!counter?.rises || operatorOf(counter.test) !== '<=') return;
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
    test,
    `The loop runs once too often and reads ${walk.quote(read)} past the end.`,
    `In the last pass ${walk.quote(name)} equals ${walk.quote(bound)}, so ${walk.quote(read)} is undefined`,
  );
}
