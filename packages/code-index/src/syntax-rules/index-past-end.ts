import * as go from '../go/shapes.js';
import type { Syntax } from '../go/syntax.js';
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
import { quoteCode as quote } from '../quote-code.js';
import { goForm, type Found, type SyntaxRule } from './rule.js';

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
  alsoFor: {
    go: goForm(
      'Compare with < instead of <=.',
      `func Sum(list []int) (total int) {\n\tfor i := 0; i <= len(list); i++ {\n\t\ttotal += list[i]\n\t}\n\treturn total\n}`,
      '<=',
      '<',
    ),
  },
  tier: 'shown',
  note: 'this lets the index reach the length',
  javascript: { ForStatement: inJavaScript },
  go: { for_clause: inGo },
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

function inGo(clause: Syntax): Found<Syntax> | undefined {
  const counter = go.counterOf(clause);
  if (!counter?.rises || counter.test.operator !== '<=') return undefined;
  const { name, test, body } = counter;
  const bound = test.parts[1];
  const list = go.pathOf(bound?.parts[0]) === 'len' && go.pathOf(bound?.list('arguments')[0]);
  // A loop from 1 may look up the keys of a map.
  if (!list || clause.field('initializer')?.list('right')[0]?.text !== '0') return undefined;
  const element = `${list}[${name}]`;
  const mayStop = (at: Syntax): boolean =>
    go.isExit(at) ||
    (/^[<>=!]=?$/.test(at.operator) && at.parts.some((side) => go.pathOf(side) === name));
  if (go.mayHold(body, mayStop) || go.mayWrite(body, name)) return undefined;
  if (!go.within(body)?.some((at) => go.pathOf(at) === element)) return undefined;
  return {
    at: test,
    claim: `The loop runs once too often and uses ${quote(element)} past the end.`,
    trigger: `In the last pass ${quote(name)} equals the length, so ${quote(element)} panics`,
  };
}
