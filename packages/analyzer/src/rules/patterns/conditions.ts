import type { Rule } from '../rule.js';
import { faultRule } from './fault-rule.js';

export const CONDITION_RULES: readonly Rule[] = [
  faultRule({
    id: 'impossible-comparison',
    title: 'Comparison that cannot hold',
    description:
      'A value is compared with `NaN`, with a new array or object, or its `typeof` with ' +
      'something that is no type name. In Python, it is compared with NaN, or by `is` with a literal.',
    help: 'Use Number.isNaN, Array.isArray, a test of the length, or the right type name.',
    severity: 'Medium',
    category: 'logic',
    cwe: 'CWE-570',
    limits:
      'It is silent when a working test of the kind, such as `Array.isArray`, stands next to ' +
      'it.',
    example: {
      buggy: `export const isMissing = (price) => price === NaN;`,
      fixed: `export const isMissing = (price) => Number.isNaN(price);`,
    },
    tier: 'shown',
    note: 'this has one possible result',
  }),
  faultRule({
    id: 'constant-condition',
    title: 'Condition that is always true or always false',
    description:
      "A condition such as `x === 'a' || 'b'` or `x !== 1 || x !== 2` gives one result for " +
      'every value.',
    help: 'Compare the value with each constant, and join !== tests with &&.',
    severity: 'Medium',
    category: 'logic',
    cwe: 'CWE-571',
    limits: 'It reads only strings and numbers that are written out, on the right of a comparison.',
    example: {
      buggy: `export const access = (role) => (role === 'admin' || 'owner' ? 'all' : 'none');`,
      fixed: `export const access = (role) => (role === 'admin' || role === 'owner' ? 'all' : 'none');`,
    },
    tier: 'shown',
    note: 'this has one possible result',
  }),
  faultRule({
    id: 'duplicate-branch',
    title: 'Repeated test or case',
    description:
      'An `else if` or a `case` repeats an earlier one with a different body, so it is never ' +
      'chosen.',
    help: 'Correct the repeated test, or remove the dead branch.',
    severity: 'Medium',
    category: 'logic',
    cwe: 'CWE-561',
    limits: 'Tests are compared as text, and those that call a function are skipped.',
    example: {
      buggy: `export function sign(n) {
  if (n > 0) return 1;
  else if (n > 0) return -1;
  return 0;
}`,
      fixed: `export function sign(n) {
  if (n > 0) return 1;
  else if (n < 0) return -1;
  return 0;
}`,
    },
    tier: 'shown',
    note: 'this branch is never chosen',
  }),
  faultRule({
    id: 'duplicate-key',
    title: 'Repeated object key',
    description: 'An object literal gives one key two different values, and the first is lost.',
    help: 'Rename or remove one of the two.',
    severity: 'Low',
    category: 'logic',
    cwe: 'CWE-563',
    limits: 'It skips computed keys, accessors, and a repeat with the same value.',
    example: {
      buggy: `export const size = { width: 640, width: 480 };`,
      fixed: `export const size = { width: 640, height: 480 };`,
    },
    tier: 'shown',
    note: 'this replaces the earlier value',
  }),
  faultRule({
    id: 'identical-operands',
    title: 'Same operand on both sides',
    description:
      'A value is subtracted from, divided by or compared with itself, or is assigned to itself ' +
      'where a parameter should be stored.',
    help: 'Replace one side with the value that was meant.',
    severity: 'Medium',
    category: 'logic',
    cwe: 'CWE-1025',
    limits:
      'It takes `x !== x` and `x === x` for tests of NaN, and assumes that a getter gives the ' +
      'same value twice.',
    example: {
      buggy: `export const byAge = (a, b) => a.age - a.age;`,
      fixed: `export const byAge = (a, b) => a.age - b.age;`,
    },
    tier: 'shown',
    note: 'both sides are the same',
  }),
];
