import type { Node } from 'web-tree-sitter';
import { boundNames, field, parts, unwrap } from './syntax.js';

const SCOPES = /^(?:function_definition|lambda|class_definition)$/;
const JUMPS = /^(?:break|return|raise)_statement$/;
const PATH = /^\w+(?:\.\w+)*$/;

/** A candidate may cost a pass over its loop or function, so only the first few are looked at. */
export const MAX_CANDIDATES = 20;

export function all(node: Node | undefined, ...types: string[]): Node[] {
  return node?.descendantsOfType(types).filter((found) => found !== null) ?? [];
}

/** The nodes around one, innermost first, up to and without its function or class. */
export function around(node: Node): Node[] {
  const outer: Node[] = [];
  for (let at = node.parent; at && !SCOPES.test(at.type); at = at.parent) outer.push(at);
  return outer;
}

/** The function, lambda or class that holds a node. */
export function scopeOf(node: Node): Node | undefined {
  return (around(node).at(-1) ?? node).parent ?? undefined;
}

export function holds(outer: Node | undefined, inner: Node): boolean {
  return !!outer && outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;
}

/** The statement that is nothing but this expression, if there is one. */
export function asStatement(node: Node): Node | undefined {
  const { parent } = node;
  if (parent?.type === 'expression_statement') return parent;
  return parent?.type === 'block' || parent?.type === 'module' ? node : undefined;
}

/** Whether a node is a name or a chain of attributes. */
export function isPath(node: Node | undefined): node is Node {
  return (node?.type === 'identifier' || node?.type === 'attribute') && PATH.test(node.text);
}

/** Whether evaluating it twice gives the same value, unless a property or an operator says no. */
export function isPure(node: Node): boolean {
  return all(node, 'call', 'await', 'yield', 'named_expression').length === 0;
}

/** The text between the quotes of a string that has no fields, as it is written. */
export function stringOf(node: Node | undefined): string | undefined {
  if (node?.type === 'concatenated_string') {
    const texts = parts(node).map(stringOf);
    return texts.includes(undefined) ? undefined : texts.join('');
  }
  if (node?.type !== 'string') return undefined;
  const { text } = node;
  const [opening, quotes = ''] = /^[rub]*('''|"""|'|")/i.exec(text) ?? [];
  return opening && text.slice(opening.length, -quotes.length);
}

/** A string or a number that is written out, in a form that is equal only for equal values. */
export function literalOf(node: Node | undefined): string | undefined {
  if (node?.type === 'integer' || node?.type === 'float') return node.text;
  const text = stringOf(node);
  return text === undefined ? undefined : `${/^\w*/.exec(node?.text ?? '')?.[0]}'${text}`;
}

/** `[a.b, 'c']` for `a.b.c(…)`, and `[undefined, 'c']` for `c(…)`. */
export function calleeOf(call: Node): [object: Node | undefined, name: string] {
  const callee = field(call, 'function');
  if (callee?.type !== 'attribute') return [undefined, callee?.text ?? ''];
  return [field(callee, 'object'), field(callee, 'attribute')?.text ?? ''];
}

/** The two sides and the operator of a comparison that is no chain. */
export function comparisonOf(node: Node): [left: Node, operator: string, right: Node] | undefined {
  const test = unwrap(node);
  if (test.type !== 'comparison_operator') return undefined;
  const [left, right, more] = parts(test);
  if (!left || !right || more) return undefined;
  return [left, field(test, 'operators')?.type ?? '', right];
}

/** The assignments, loops and `as` clauses below `node` that give a name or a path a new value. */
export function bindingsOf(node: Node | undefined, name: string): Node[] {
  const types = ['assignment', 'for_statement', 'for_in_clause', 'named_expression', 'as_pattern'];
  return all(node, ...types).filter((binding) => {
    const target = field(binding, 'left') ?? field(binding, 'name') ?? field(binding, 'alias');
    return target?.text === name || boundNames(target).includes(name);
  });
}

/** The identifiers below `node` that stand for a variable of this name. */
export function usesOf(node: Node | undefined, name: string): Node[] {
  if (!node?.text.includes(name)) return [];
  return all(node, 'identifier').filter((at) => {
    const parent = at.text === name ? at.parent : null;
    if (parent?.type === 'attribute') return parent.startIndex === at.startIndex;
    return !!parent && !(parent.type === 'keyword_argument' && parent.startIndex === at.startIndex);
  });
}

/** Whether a statement that may end `loop` comes after `node` on its way through the body. */
export function endsLoop(node: Node, loop: Node): boolean {
  return around(node)
    .filter((outer) => holds(loop, outer))
    .some(
      (outer) =>
        JUMPS.test(outer.type) ||
        (outer.type === 'block' &&
          parts(outer).some((at) => at.startIndex > node.startIndex && JUMPS.test(at.type))),
    );
}

/** Whether the code around a node shows that an exception from it is expected. */
export function isExpectedToFail(node: Node): boolean {
  return around(node).some((outer) => {
    if (outer.type === 'with_statement') return /raises|warns/i.test(parts(outer)[0]?.text ?? '');
    const body = outer.type === 'try_statement' ? field(outer, 'body') : undefined;
    return holds(body, node) && parts(body).length === 1 && !body?.text.includes('\n');
  });
}

const compact = (node: Node | undefined): string => node?.text.replace(/\s+/g, '') ?? '';

/** The first entry whose key an earlier entry with another value has, and that earlier one. */
export function repeated(
  entries: readonly Node[],
  keyOf: (entry: Node) => string | undefined,
  valueField: string,
): [later: Node, earlier: Node] | undefined {
  const seen = new Map<string, Node>();
  for (const entry of entries) {
    const key = keyOf(entry);
    if (key === undefined) continue;
    const earlier = seen.get(key);
    if (!earlier) seen.set(key, entry);
    else if (compact(field(earlier, valueField)) !== compact(field(entry, valueField))) {
      return [entry, earlier];
    }
  }
  return undefined;
}
