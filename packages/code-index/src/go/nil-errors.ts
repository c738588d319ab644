import {
  around,
  before,
  comparedWithNil,
  isFunction,
  isWritten,
  leaves,
  mayMention,
  mayWrite,
  seeking,
  termsOf,
} from './shapes.js';
import type { Syntax } from './syntax.js';

export const ERROR_NAME = /^(?:e|er|err\d*|err[A-Z_]\w*|[a-z]{1,2}err|[a-z]\w*Err(?:or)?)$/;

/** Whether the name is nil wherever the test has this outcome. */
function showsNil(test: Syntax | undefined, outcome: boolean, name: string): boolean {
  const terms = test ? termsOf(test, outcome ? '&&' : '||') : [];
  return terms.some((term) => comparedWithNil(term, outcome ? '==' : '!=') === name);
}

/** `if err != nil { return }`, for a variable that outlives it. */
function isCheck(statement: Syntax, name: string): boolean {
  if (statement.type !== 'if_statement' || statement.field('alternative')) return false;
  const start = statement.field('initializer');
  return (
    showsNil(statement.field('condition'), false, name) &&
    leaves(statement.field('consequence')) &&
    !(start?.operator === ':=' && mayWrite(start, name))
  );
}

const maySetFromAfar = seeking(
  (at, fn) =>
    at.parent?.operator === '&' ||
    (isWritten(at) &&
      at.parent?.parent?.type === 'assignment_statement' &&
      around(at).find(isFunction) !== fn),
);

/** Whether a closure or a pointer can set the variable from elsewhere. */
function isShared(use: Syntax, name: string): boolean {
  const fn = around(use).find(isFunction);
  return !fn || maySetFromAfar(fn, name);
}

/** Whether a test on every way to `use` has found the variable nil, and nothing has set it since. */
export function isSurelyNil(use: Syntax, name: string): boolean {
  let inner = use;
  for (const outer of around(use)) {
    if (outer.type === 'statement_list') {
      const earlier = before(inner);
      for (const statement of earlier) {
        if (isCheck(statement, name)) return !isShared(use, name);
        if (statement.type === 'labeled_statement' || mayWrite(statement, name)) return false;
      }
      if (earlier.at(-1)?.previous) return false;
    } else if (outer.type === 'if_statement' && inner.role !== 'initializer') {
      const test = inner.role === 'condition' ? undefined : outer.field('condition');
      if (showsNil(test, inner.role === 'consequence', name)) return !isShared(use, name);
      // Under another test of it, the use is dead at worst.
      if (mayMention(test, name) || mayWrite(outer.field('initializer'), name)) return false;
    } else if (outer.type === 'binary_expression' && /&&|\|\|/.test(outer.operator)) {
      if (inner.role === 'right' && mayMention(outer.parts[0], name)) return false;
    } else if (isFunction(outer) || outer.type === 'labeled_statement') return false;
    else if (/^(?:for|select)_statement$|_switch_statement$/.test(outer.type)) {
      const isTested = outer.type !== 'for_statement' && isTestedBy(outer, inner, name);
      if (isTested || mayWrite(outer, name)) return false;
    }
    inner = outer;
  }
  return false;
}

function isTestedBy(choice: Syntax, clause: Syntax, name: string): boolean {
  return [choice.parts[0], clause.parts[0]].some(
    (head) => head?.role === 'value' && mayMention(head, name),
  );
}
