import * as go from '../go/shapes.js';
import type { Syntax } from '../go/syntax.js';
import {
  ABOVE,
  BELOW,
  counterOf,
  isSteady,
  operatorOf,
  pathOf,
  rootOf,
  writes,
} from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import type { ts } from '../javascript/typescript.js';
import { quoteCode as quote } from '../quote-code.js';
import { goForm, type Found, type SyntaxRule } from './rule.js';

export const wrongLoopDirection: SyntaxRule = {
  id: 'wrong-loop-direction',
  title: 'Loop steps away from its bound',
  description:
    'A counter moves away from the bound that should end its loop, so the loop never ends or ' +
    'never runs.',
  help: 'Reverse the step or the comparison.',
  severity: 'High',
  category: 'logic',
  cwe: 'CWE-835',
  limits: 'It reads only `for` loops with a constant step and the counter on the left of the test.',
  example: {
    buggy: `export function undo(steps) {
  for (let i = steps.length - 1; i >= 0; i++) steps[i].undo();
}`,
    fixed: `export function undo(steps) {
  for (let i = steps.length - 1; i >= 0; i--) steps[i].undo();
}`,
  },
  alsoFor: {
    go: goForm(
      'Reverse the step or the comparison.',
      `func Undo(steps []func()) {\n\tfor i := len(steps) - 1; i >= 0; i++ {\n\t\tsteps[i]()\n\t}\n}`,
      '++',
      '--',
    ),
  },
  tier: 'shown',
  note: 'the counter moves away from this bound',
  javascript: { ForStatement: inJavaScript },
  go: { for_clause: inGo },
};

function inJavaScript(loop: ts.ForStatement, walk: Walk): void {
  const counter = counterOf(loop);
  if (!counter) return;
  const { name, rises, test } = counter;
  const kind = operatorOf(test);
  if (!(rises ? ABOVE : BELOW).includes(kind) || !isSteady(counter, loop)) return;
  if (writes(loop.statement, rootOf(pathOf(test.right) ?? ''))) return;
  walk.report(
    test,
    `The loop counts ${walk.quote(name)} ${rises ? 'up' : 'down'}, away from its bound.`,
    `If ${walk.quote(test)} holds at the start it holds for ever; if not, the body never runs`,
  );
}

function inGo(clause: Syntax): Found<Syntax> | undefined {
  const counter = go.counterOf(clause);
  if (!counter || !counter.test.operator.startsWith(counter.rises ? '>' : '<')) return undefined;
  const { name, rises, test, body } = counter;
  // Any other counter may be meant to wrap around, as one without a sign does below zero.
  const start = clause.field('initializer')?.list('right')[0]?.text ?? '';
  if (!(rises ? /^len\(/ : /^[01]$/).test(start) || go.mayWrite(body, name)) return undefined;
  return {
    at: test,
    claim: `The loop counts ${quote(name)} ${rises ? 'up' : 'down'}, away from its bound.`,
    trigger: `If ${quote(test.text)} holds at the start it goes on holding; if not, the body never runs`,
  };
}
