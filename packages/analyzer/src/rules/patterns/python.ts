import type { FaultKind } from '@bug-hunter/code-index/internal';
import type { RuleExample } from '../../rule-description.js';

export interface PythonForm {
  help: string;
  example: RuleExample;
}

/** The advice, and a file that is fixed by writing `right` in place of `wrong`. */
export function pythonForm(help: string, buggy: string, wrong: string, right: string): PythonForm {
  return { help, example: { file: 'example.py', buggy, fixed: buggy.replace(wrong, right) } };
}

/** The faults of JavaScript that Python has too. */
export const PYTHON_FORMS: Readonly<Partial<Record<FaultKind, PythonForm>>> = {
  'constant-condition': pythonForm(
    'Test membership with in, join != tests with and, and write assert without parentheses.',
    `def access(role):\n    return 'all' if role == 'admin' or 'owner' else 'none'`,
    `== 'admin' or 'owner'`,
    `in ('admin', 'owner')`,
  ),
  'discarded-result': pythonForm(
    'Assign the result.',
    `def label(text):\n    text.strip()\n    return text`,
    'text.strip',
    'text = text.strip',
  ),
  'duplicate-branch': pythonForm(
    'Correct the repeated test, or remove the dead branch.',
    `def sign(n):\n    if n > 0:\n        return 1\n    elif n > 0:\n        return -1\n    return 0`,
    'elif n >',
    'elif n <',
  ),
  'duplicate-key': pythonForm(
    'Rename or remove one of the two.',
    `SIZE = {'width': 640, 'width': 480}`,
    `'width': 480`,
    `'height': 480`,
  ),
  'identical-operands': pythonForm(
    'Replace one side with the value that was meant.',
    `def is_older(a, b):\n    return a.age > a.age`,
    '> a.',
    '> b.',
  ),
  'impossible-comparison': pythonForm(
    'Compare values with ==, and test for NaN with math.isnan.',
    `def is_empty(items):\n    return items is []`,
    ' is [',
    ' == [',
  ),
  'null-dereference': pythonForm(
    'Correct the test, which is probably inverted or confuses and with or.',
    `def is_guest(user):\n    return user is None and user.anonymous`,
    ' and ',
    ' or ',
  ),
  'splice-skips-element': pythonForm(
    'Loop over a copy, or build a new collection with a comprehension.',
    `def prune(jobs):\n    for job in jobs:\n        if job.done:\n            jobs.remove(job)`,
    'in jobs',
    'in list(jobs)',
  ),
  'use-before-declaration': pythonForm(
    'Declare the name global or nonlocal, assign it first, or rename the local variable.',
    `total = 0\n\ndef count():\n    total += 1`,
    'total +=',
    'global total\n    total +=',
  ),
};
