import type { Rule } from '../rule.js';
import { faultRule } from './fault-rule.js';
import { pythonForm } from './python.js';

export const PYTHON_RULES: readonly Rule[] = [
  faultRule({
    id: 'mutated-default',
    title: 'Default argument is changed',
    description:
      'A default list, dict or set is made once, when the function is defined. What one call ' +
      'puts into it is still there for the next.',
    severity: 'Medium',
    category: 'logic',
    cwe: 'CWE-665',
    limits:
      'The change must be in the function itself. It is silent when the name suggests a cache, ' +
      'and gives a hypothesis when every known caller passes the argument.',
    language: 'python',
    ...pythonForm(
      'Default to None and make the value in the function, or change a copy.',
      `def tagged(tag, tags=[]):\n    tags.append(tag)\n    return tags`,
      'tags.append(tag)',
      'tags = [*tags, tag]',
    ),
    tier: 'structural',
    note: 'this changes the value that later calls get',
  }),
  faultRule({
    id: 'late-bound-loop-variable',
    title: 'Closure reads a loop variable late',
    description:
      'Functions that are made in a loop share its variable. Called after the loop has moved ' +
      'on, they all see its latest value.',
    severity: 'Medium',
    category: 'logic',
    cwe: 'CWE-664',
    limits:
      'The function must go into a collection from outside the loop, or to a call that is known ' +
      'to run it later. Other variables that the loop assigns are not followed.',
    language: 'python',
    ...pythonForm(
      'Bind the value with a default argument or functools.partial.',
      `def scalers(factors):\n    return [lambda x: x * factor for factor in factors]`,
      'x:',
      'x, factor=factor:',
    ),
    tier: 'structural',
    note: 'this is read when the function is called',
  }),
  faultRule({
    id: 'format-mismatch',
    title: 'Format string does not fit its arguments',
    description:
      'A `%` format, a `str.format` call or a log message asks for other values than it is given.',
    severity: 'Medium',
    category: 'logic',
    cwe: 'CWE-685',
    limits:
      'The string and the arguments must be written out in one expression. Types are not checked.',
    language: 'python',
    ...pythonForm(
      'Give one value for each slot, or use an f-string.',
      `def address(host, port):\n    return '{}:{}'.format(host)`,
      '(host)',
      '(host, port)',
    ),
    tier: 'shown',
    note: 'the slots and the values differ',
  }),
  faultRule({
    id: 'unraised-exception',
    title: 'Exception is built but not raised',
    description:
      'A branch ends by making an exception and dropping it, so the failure goes unnoticed.',
    severity: 'Medium',
    category: 'error-handling',
    cwe: 'CWE-390',
    limits: 'It knows an exception by its name, which mostly must end in `Error` or `Exception`.',
    language: 'python',
    ...pythonForm(
      'Write raise before it.',
      `def check(age):\n    if age < 0:\n        ValueError('negative age')`,
      'ValueError',
      'raise ValueError',
    ),
    tier: 'shown',
    note: 'nothing raises this',
  }),
];
