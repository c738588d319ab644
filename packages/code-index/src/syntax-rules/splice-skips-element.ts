import type { Node } from 'web-tree-sitter';
import {
  binary,
  constantOf,
  counterOf,
  EQUAL,
  isExit,
  isSteady,
  mentions,
  methodCall,
  pathOf,
  search,
} from '../javascript/patterns/shapes.js';
import type { Walk } from '../javascript/patterns/walk.js';
import { ts } from '../javascript/typescript.js';
import {
  all,
  around,
  bindingsOf,
  endsLoop,
  holds,
  MAX_CANDIDATES,
  scopeOf,
} from '../python/shapes.js';
import { boundNames, field } from '../python/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { pythonForm, type Found, type SyntaxRule } from './rule.js';

export const spliceSkipsElement: SyntaxRule = {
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
  alsoFor: {
    python: pythonForm(
      'Loop over a copy, or build a new collection with a comprehension.',
      `def prune(jobs):\n    for job in jobs:\n        if job.done:\n            jobs.remove(job)`,
      'in jobs',
      'in list(jobs)',
    ),
  },
  tier: 'structural',
  note: 'the next element moves to this index',
  javascript: { CallExpression: inJavaScript },
  python: { for_statement: inPython },
};

function inJavaScript(node: ts.CallExpression, walk: Walk): void {
  const [index, count] = node.arguments;
  const call = node.arguments.length === 2 ? methodCall(node) : undefined;
  if (call?.name !== 'splice' || !index || !count || constantOf(count) !== '1') return;
  const around = walk.enclosing();
  const loop = around.find((at) => ts.isIterationStatement(at, false));
  if (!loop || !ts.isForStatement(loop)) return;
  const counter = counterOf(loop);
  const list = pathOf(call.receiver);
  if (
    !counter?.rises ||
    list === undefined ||
    pathOf(index) !== counter.name ||
    !isSteady(counter, loop)
  )
    return;
  if (!search(loop.statement, (at) => pathOf(at) === `${list}[${counter.name}]`)) return;
  for (const at of around.slice(0, around.indexOf(loop))) {
    if (isExit(at) || walk.following(node, at).some((next) => search(next, isExit))) return;
    // A search for one particular element has nothing left to skip.
    const match =
      ts.isIfStatement(at) &&
      search(at.expression, (term) => {
        const test = binary(term, EQUAL);
        return (
          test &&
          constantOf(test.right) === undefined &&
          !mentions(test.right, 'undefined') &&
          (pathOf(test.right) !== undefined || ts.isCallExpression(test.right))
        );
      });
    if (match) return;
  }
  walk.report(
    node,
    `Removing from ${walk.quote(list)} in a forward loop skips the next element.`,
    'With two neighbours that should both go, the second moves into the gap, is never examined and stays',
  );
}

/** Another class may give out a copy to loop over, as a mail message does. */
function isOfOwnClass(loop: Node, name: string): boolean {
  const made = new RegExp(String.raw`\b${name.replaceAll('.', '\\.')} = [\w.]*\b([A-Z]\w*)\(`);
  const [, type] = made.exec(loop.tree.rootNode.text) ?? [];
  return type !== undefined && !/^(?:OrderedDict|Counter)$/.test(type);
}

function inPython(loop: Node): Found | undefined {
  const [, name, view] =
    /^([\w.]+?)(\.(?:keys|items|values)\(\))?$/.exec(field(loop, 'right')?.text ?? '') ?? [];
  const body = field(loop, 'body');
  if (!name || !body) return undefined;
  const { text } = body;
  if (![`${name}.remove(`, `${name}.pop(`, `del ${name}[`].some((at) => text.includes(at)))
    return undefined;
  const [element] = boundNames(field(loop, 'left'));
  const forms = [
    `${name}.remove(${element})`,
    `${name}.pop(${element})`,
    `${name}.pop(${element}, None)`,
    `del ${name}[${element}]`,
  ];
  const at = all(body, 'call', 'delete_statement')
    .filter((change) => forms.includes(change.text))
    .slice(0, MAX_CANDIDATES)
    .find((change) => !endsLoop(change, loop) && scopeOf(change)?.id === scopeOf(loop)?.id);
  if (!at || bindingsOf(body, name).length > 0 || isOfOwnClass(loop, name)) return undefined;
  const isList = !view && at.text.includes('.remove(');
  // A list loses nothing when just one of its elements can be the one that is sought.
  const isSingle = around(at).some(
    (outer) =>
      holds(body, outer) && / (?:==|is) [a-z_]/.test(field(outer, 'condition')?.text ?? ''),
  );
  if (isList && isSingle) return undefined;
  return {
    at,
    claim: `${quote(at.text)} changes ${quote(name)} while a loop runs over it.`,
    trigger: isList
      ? 'After a removal, the loop skips the next element of a list, and raises a RuntimeError on a set'
      : 'After a removal, the next step of the loop raises a RuntimeError',
  };
}
