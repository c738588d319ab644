import type { Node } from 'web-tree-sitter';
import {
  all,
  bindingsOf,
  calleeOf,
  endsLoop,
  holds,
  isPath,
  MAX_CANDIDATES,
  scopeOf,
  usesOf,
} from '../python/shapes.js';
import { argumentsOf, boundNames, field, lastName, parts } from '../python/syntax.js';
import { quoteCode as quote } from '../quote-code.js';
import { pythonForm, type Found, type SyntaxRule } from './rule.js';

const COLLECTS = /^(?:append|add|insert|setdefault)$/;
/** Calls that keep a function and run it later. */
const DEFERS =
  /^(?:Thread|Timer|submit|call_(?:later|soon|at)|add_done_callback|add_url_rule|add_job|on_commit|connect|Button)$/;
const WAITS = /\.(?:join|result|wait)\(|\bawait\b/;
const COMPREHENSION = /^(?:list|set|dictionary)_comprehension$/;

export const lateBoundLoopVariable: SyntaxRule = {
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
  python: {
    for_statement: inPython,
    list_comprehension: inPython,
    set_comprehension: inPython,
    dictionary_comprehension: inPython,
  },
};

/** Whether the function at `value` is put where it is still found after this round of `loop`. */
function outlives(value: Node, loop: Node): boolean {
  let holder = value.parent;
  while (holder && /^(?:pair|keyword_argument|tuple|argument_list)$/.test(holder.type))
    holder = holder.parent;
  if (!holder) return false;
  if (holder.id === loop.id) return true;
  const body = field(loop, 'body');
  const isLasting = (store: Node | undefined): boolean =>
    isPath(store) &&
    bindingsOf(loop, store.text.split('.')[0] ?? '').length === 0 &&
    body?.text.split(store.text).length === 2;
  if (endsLoop(value, loop)) return false;
  if (holder.type === 'assignment') {
    const target = field(holder, 'left');
    const key = target?.type === 'subscript' ? field(target, 'subscript') : undefined;
    return !!target && !!key && key.type !== 'string' && isLasting(field(target, 'value'));
  }
  if (holder.type !== 'call' || !holds(field(holder, 'arguments'), value)) return false;
  const [object, name] = calleeOf(holder);
  if (COLLECTS.test(name)) return isLasting(object);
  if (name === 'setattr')
    return argumentsOf(holder)[1]?.type !== 'string' && isLasting(argumentsOf(holder)[0]);
  return DEFERS.test(lastName(holder)) && !WAITS.test(body?.text ?? '');
}

function inPython(loop: Node): Found | undefined {
  const body = field(loop, 'body');
  if (!body || !/\b(?:lambda|def)\b/.test(body.text)) return undefined;
  const clauses = COMPREHENSION.test(loop.type)
    ? parts(loop).filter(({ type }) => type === 'for_in_clause')
    : [loop];
  const names = clauses.flatMap((clause) => boundNames(field(clause, 'left')));
  for (const fn of all(body, 'lambda', 'function_definition').slice(0, MAX_CANDIDATES)) {
    const inner = field(fn, 'body');
    const own = parts(field(fn, 'parameters')).map(({ text }) => /\w+/.exec(text)?.[0]);
    const [at] = names
      .filter((name) => !own.includes(name))
      .flatMap((name) => usesOf(inner, name).slice(0, 1))
      .filter((use) => scopeOf(use)?.id === fn.id && bindingsOf(inner, use.text).length === 0);
    if (!at || scopeOf(fn)?.id !== scopeOf(loop)?.id) continue;
    const values = fn.type === 'lambda' ? [fn] : usesOf(body, field(fn, 'name')?.text ?? '');
    if (!values.slice(0, MAX_CANDIDATES).some((value) => outlives(value, loop))) continue;
    return {
      at,
      claim: `A function that outlives its round of the loop reads ${quote(at.text)} only when it is called.`,
      trigger: `Loop over two values and then call the first function: it sees the last ${quote(at.text)}`,
    };
  }
  return undefined;
}
