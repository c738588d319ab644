import type { Rule } from '../rule.js';
import { faultRule } from './fault-rule.js';

export const EXCEPTION_RULES: readonly Rule[] = [
  faultRule({
    id: 'assignment-to-constant',
    title: 'Assignment to a constant',
    description: 'A variable that is declared with `const` is assigned again, which throws.',
    help: 'Declare the variable with let, or use a new name.',
    severity: 'High',
    category: 'logic',
    cwe: 'CWE-248',
    limits:
      'It misses assignment by destructuring, and a name that its file also declares with ' +
      '`var`.',
    example: {
      buggy: `export function count(items) {
  const total = 0;
  for (const item of items) total += item.size;
  return total;
}`,
      fixed: `export function count(items) {
  let total = 0;
  for (const item of items) total += item.size;
  return total;
}`,
    },
    tier: 'shown',
    note: 'this throws',
  }),
  faultRule({
    id: 'use-before-declaration',
    title: 'Variable used before its declaration',
    description:
      'A `let` or `const` is used before its declaration has run, which throws. Often it hides ' +
      'an outer variable of the same name. In Python, a local is read before any assignment.',
    help: 'Move the declaration up, or rename the inner variable.',
    severity: 'High',
    category: 'logic',
    cwe: 'CWE-457',
    limits: 'It sees only uses in the function that declares the variable.',
    example: {
      buggy: `export function show(user) {
  if (user) {
    const user = user.profile;
    return user;
  }
}`,
      fixed: `export function show(user) {
  if (user) {
    const profile = user.profile;
    return profile;
  }
}`,
    },
    tier: 'shown',
    note: 'the variable does not exist yet',
  }),
  faultRule({
    id: 'null-dereference',
    title: 'Property of a value that is known to be empty',
    description:
      'A property is used in the very branch that has found its owner null, undefined, None or falsy.',
    help: 'Correct the test, which is probably inverted or has && for ||.',
    severity: 'Medium',
    category: 'logic',
    cwe: 'CWE-476',
    limits: 'It follows a branch only up to its first call, loop or further test.',
    example: {
      buggy: `export const isEmpty = (list) => !list && list.length === 0;`,
      fixed: `export const isEmpty = (list) => !list || list.length === 0;`,
    },
    tier: 'shown',
    note: 'the value is empty here',
  }),
];
