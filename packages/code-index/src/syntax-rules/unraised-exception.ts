import type { Node } from 'web-tree-sitter';
import { asStatement, calleeOf, isExpectedToFail } from '../python/shapes.js';
import { field } from '../python/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { pythonForm, type Found, type SyntaxRule } from './rule.js';

const EXCEPTION =
  /^(?:(?:[A-Z]\w*)?(?:Error|Exception)|Http404|PermissionDenied|StopIteration|SystemExit)$/;
/** `PrintError` is a function in code that capitalises those. */
const ACTION =
  /^(?:Print|Log|Show|Display|Raise|Report|Handle|Throw|Set|Add|On|Assert|Check|Fatal|Win|Exit)[A-Z]|^Error$/;
const EXCEPTION_MODULE = /(?:^|[._])(?:exc|exceptions?|errors?|forms|serializers|web)$/;
const BRANCH = /^(?:if_statement|(?:elif|else|except|case)_clause)$/;

export const unraisedException: SyntaxRule = {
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
  isUsualInCells: true,
  python: { call: inPython },
};

function isLast(statement: Node, block: Node): boolean {
  let last = block.lastNamedChild;
  while (last?.isExtra) last = last.previousNamedSibling;
  return last?.startIndex === statement.startIndex;
}

function inPython(at: Node): Found | undefined {
  if (!/^[\w.]*\b[A-Z]/.test(at.text)) return undefined;
  const [object, name] = calleeOf(at);
  if (!EXCEPTION.test(name) || ACTION.test(name)) return undefined;
  const block = (!object || EXCEPTION_MODULE.test(object.text)) && asStatement(at)?.parent;
  if (!block || !isLast(at, block)) return undefined;
  const owner = block.parent;
  const isStub = name === 'NotImplementedError' && !!owner && !!field(owner, 'parameters');
  if (!isStub && !BRANCH.test(owner?.type ?? '')) return undefined;
  if (isExpectedToFail(at) || at.tree.rootNode.text.includes(`def ${name}(`)) return undefined;
  return {
    at,
    claim: `${quote(at.text)} is built but not raised.`,
    trigger: 'When this line is reached, the code goes on as if nothing were wrong',
  };
}
