import type { Node } from 'web-tree-sitter';
import { quoteCode as quote } from '../../quote-code.js';
import { field, parts, unwrap } from '../syntax.js';
import type { Found, Pattern } from './pattern.js';
import {
  all,
  around,
  bindingsOf,
  comparisonOf,
  holds,
  isExpectedToFail,
  isPath,
  scopeOf,
  usesOf,
} from './shapes.js';

const SIMPLE = /^(?:(?:expression|return|raise)_statement|call|assignment|augmented_assignment)$/;
const CONDITIONAL = ['boolean_operator', 'conditional_expression', 'lambda', 'named_expression'];
const LOOP = /^(?:for|while)_statement$/;

/** The name or path that is `None` when `test` has this outcome. */
function noneWhen(test: Node | undefined, outcome: boolean): string | undefined {
  if (!test?.text.includes('None')) return undefined;
  const [left, operator, right] = comparisonOf(test) ?? [];
  const isShown = right?.type === 'none' && operator === (outcome ? 'is' : 'is not');
  return isShown && isPath(left) ? left.text : undefined;
}

/** The use of an attribute or element of `name` that evaluating `code` cannot avoid. */
function dereference(code: Node | undefined, name: string): Found | undefined {
  if (!code?.text.includes(name) || all(code, ...CONDITIONAL).length > 0) return undefined;
  const at = all(code, 'attribute', 'subscript').find(
    (use) => use.firstNamedChild?.text === name && !field(use, 'attribute')?.text.startsWith('__'),
  );
  // A call that ends earlier may have filled a field, and a comprehension may reuse the name.
  const isChanged = (use: Node): boolean =>
    (name.includes('.') && all(code, 'call').some(({ endIndex }) => endIndex <= use.startIndex)) ||
    bindingsOf(code, name).some(({ type }) => type !== 'assignment');
  if (!at || isChanged(at) || isExpectedToFail(at)) return undefined;
  return {
    kind: 'null-dereference',
    at,
    claim: `${quote(at.text)} is used where ${quote(name)} is known to be None.`,
    trigger: `When ${quote(name)} is None, this raises ${at.type === 'attribute' ? 'an AttributeError' : 'a TypeError'}`,
  };
}

export const noneInOperand: Pattern = {
  types: ['boolean_operator'],
  check(node) {
    const name = noneWhen(field(node, 'left'), field(node, 'operator')?.type === 'and');
    const right = field(node, 'right');
    return name && right ? dereference(unwrap(right), name) : undefined;
  },
};

export const noneInBranch: Pattern = {
  types: ['if_statement', 'elif_clause'],
  check(node) {
    const test = field(node, 'condition');
    const inBody = noneWhen(test, true);
    const name = inBody ?? noneWhen(test, false);
    if (!name) return undefined;
    const other = field(node, 'alternative');
    const [first] = parts(inBody ? field(node, 'consequence') : other && field(other, 'body'));
    return first && SIMPLE.test(first.type) ? dereference(first, name) : undefined;
  },
};

/** Confirms a read for which the lowering has found no value. */
export function unboundLocal(at: Node): Found | undefined {
  const name = at.text;
  const fn = at.type === 'identifier' ? scopeOf(at) : undefined;
  const body = fn?.type === 'function_definition' ? field(fn, 'body') : undefined;
  if (!fn || !holds(body, at) || usesOf(field(fn, 'parameters'), name).length > 0) return undefined;
  const outer = around(at);
  if (outer.some(({ type }) => /comprehension|generator|^type$|^case_clause$/.test(type)))
    return undefined;
  const statement = outer.find(({ parent }) => parent?.type === 'block') ?? at;
  const isAugmented = at.parent?.type === 'augmented_assignment';
  // Any earlier mention may be a binding of a kind that is not followed here.
  const start = SIMPLE.test(statement.type) ? statement.startIndex : at.startIndex;
  const uses = usesOf(body, name);
  if (uses.some(({ startIndex }) => startIndex < start)) return undefined;
  const bindings = [
    ...bindingsOf(body, name),
    ...all(body, 'import_statement', 'import_from_statement').filter(
      (line) => usesOf(line, name).length > 0,
    ),
  ];
  if (
    !isAugmented &&
    !bindings.some((binding) => binding.type !== 'for_in_clause' && scopeOf(binding)?.id === fn.id)
  )
    return undefined;
  const loop = outer.findLast(({ type }) => LOOP.test(type));
  const isCarried = bindings.some(
    (binding) =>
      binding.type === 'named_expression' || (holds(loop, binding) && !holds(binding, at)),
  );
  const isShared = uses.some(({ parent }) =>
    /^(?:global|nonlocal)_statement$/.test(parent?.type ?? ''),
  );
  if (isCarried || isShared || isExpectedToFail(at)) return undefined;
  return {
    kind: 'use-before-declaration',
    at,
    claim: `${quote(name)} is local to this function, which assigns it, and is read before it has a value.`,
    trigger: 'Whenever this line runs, it raises an UnboundLocalError',
  };
}
