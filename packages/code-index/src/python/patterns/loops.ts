import type { Node } from 'web-tree-sitter';
import { quoteCode as quote } from '../../quote-code.js';
import { boundNames, field, lastName, parts, argumentsOf } from '../syntax.js';
import type { Pattern } from './pattern.js';
import {
  all,
  around,
  bindingsOf,
  calleeOf,
  endsLoop,
  holds,
  isPath,
  MAX_CANDIDATES,
  scopeOf,
  usesOf,
} from './shapes.js';

const COLLECTS = /^(?:append|add|insert|setdefault)$/;
/** Calls that keep a function and run it later. */
const DEFERS =
  /^(?:Thread|Timer|submit|call_(?:later|soon|at)|add_done_callback|add_url_rule|add_job|on_commit|connect|Button)$/;
const WAITS = /\.(?:join|result|wait)\(|\bawait\b/;
const COMPREHENSION = /^(?:list|set|dictionary)_comprehension$/;

/** Another class may give out a copy to loop over, as a mail message does. */
function isOfOwnClass(loop: Node, name: string): boolean {
  const made = new RegExp(String.raw`\b${name.replaceAll('.', '\\.')} = [\w.]*\b([A-Z]\w*)\(`);
  const [, type] = made.exec(loop.tree.rootNode.text) ?? [];
  return type !== undefined && !/^(?:OrderedDict|Counter)$/.test(type);
}

export const changedWhileIterated: Pattern = {
  types: ['for_statement'],
  check(loop) {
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
      kind: 'splice-skips-element',
      at,
      claim: `${quote(at.text)} changes ${quote(name)} while a loop runs over it.`,
      trigger: isList
        ? 'After a removal, the loop skips the next element of a list, and raises a RuntimeError on a set'
        : 'After a removal, the next step of the loop raises a RuntimeError',
    };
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

export const lateBinding: Pattern = {
  types: ['for_statement', 'list_comprehension', 'set_comprehension', 'dictionary_comprehension'],
  check(loop) {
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
        kind: 'late-bound-loop-variable',
        at,
        claim: `A function that outlives its round of the loop reads ${quote(at.text)} only when it is called.`,
        trigger: `Loop over two values and then call the first function: it sees the last ${quote(at.text)}`,
      };
    }
    return undefined;
  },
};
