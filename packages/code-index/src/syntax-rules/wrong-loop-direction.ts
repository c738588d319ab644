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
import type { SyntaxRule } from './rule.js';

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
  tier: 'shown',
  note: 'the counter moves away from this bound',
  javascript: { ForStatement: inJavaScript },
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
