import type { Rule } from '../rule.js';
import { faultRule } from './fault-rule.js';

export const LOOP_RULES: readonly Rule[] = [
  faultRule({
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
  }),
  faultRule({
    id: 'wrong-loop-direction',
    title: 'Loop steps away from its bound',
    description:
      'A counter moves away from the bound that should end its loop, so the loop never ends or ' +
      'never runs.',
    help: 'Reverse the step or the comparison.',
    severity: 'High',
    category: 'logic',
    cwe: 'CWE-835',
    limits:
      'It reads only `for` loops with a constant step and the counter on the left of the test.',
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
  }),
  faultRule({
    id: 'splice-skips-element',
    title: 'Removal in a loop skips an element',
    description:
      '`splice(i, 1)` in a forward loop shifts the next element to an index that the loop has ' +
      'passed. In Python, a list does the same, and a dict or set raises an error.',
    help: 'Loop backwards, step the index back after a removal, or use filter.',
    severity: 'Medium',
    category: 'edge-case',
    cwe: 'CWE-682',
    limits:
      'It is silent when the element is picked by equality with a variable, as there is usually ' +
      'only one.',
    example: {
      buggy: `export function prune(jobs) {
  for (let i = 0; i < jobs.length; i++) {
    if (jobs[i].done) jobs.splice(i, 1);
  }
}`,
      fixed: `export function prune(jobs) {
  for (let i = 0; i < jobs.length; i++) {
    if (jobs[i].done) jobs.splice(i--, 1);
  }
}`,
    },
    tier: 'structural',
    note: 'the next element moves to this index',
  }),
];
