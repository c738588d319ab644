import { statementsOf, unwrap, type Syntax } from './syntax.js';

/** Each question reads a bounded part of the tree, so that a file costs no more than its size. */
const MAX_NODES = 2_000;
const MAX_SMALL = 200;
const MAX_STEPS = 40;
const MAX_NAME = 120;
const JUMP = /^(?:return|break|continue|goto|fallthrough)_statement$/;
const ENDS = /^(?:panic|os\.Exit|(?:[\w.]+\.)(?:Fatal|Panic)\w*)$/;

/** What the file's imports say about its names. */
export interface Names {
  imports: ReadonlyMap<string, unknown>;
  /** `path/filepath.Join` for `filepath.Join`, and the same for a type; else empty. */
  qualifiedName(node: Syntax): string;
}

export const isFunction = ({ type }: Syntax): boolean =>
  type === 'func_literal' || type === 'function_declaration' || type === 'method_declaration';

/** The text of `a`, `a.b` or `a[i].b`. */
export function pathOf(node: Syntax | undefined): string | undefined {
  const text = node && node.end - node.start < MAX_NAME ? node.text : '';
  return /^[a-z_][\w.[\]]*$/i.test(text) ? text : undefined;
}

function chain(first: Syntax | undefined, link: 'parent' | 'next' | 'previous'): Syntax[] {
  const nodes: Syntax[] = [];
  for (let at = first; at && nodes.length < MAX_STEPS; at = at[link]) nodes.push(at);
  return nodes;
}

/** The nearest first, as for the two below. */
export const around = (node: Syntax): Syntax[] => chain(node.parent, 'parent');
export const before = (node: Syntax): Syntax[] => chain(node.previous, 'previous');
export const after = (node: Syntax): Syntax[] => chain(node.next, 'next');

/** The node and all below it, in the order of the source; nothing if they are too many. */
export function within(node: Syntax, limit: number = MAX_SMALL): Syntax[] | undefined {
  const nodes: Syntax[] = [];
  const add = (at: Syntax): boolean => nodes.push(at) < limit && at.parts.every(add);
  return add(node) ? nodes : undefined;
}

/** It is true of code that is too large to read. */
export function mayHold(node: Syntax | undefined, test: (inner: Syntax) => boolean): boolean {
  return node !== undefined && (within(node)?.some(test) ?? true);
}

/** Whether code may have a name in some role. Many uses ask about one statement, so it is read once. */
export function seeking(
  isSought: (name: Syntax, code: Syntax) => boolean,
): (code: Syntax | undefined, name: string) => boolean {
  const known = new WeakMap<Syntax, ReadonlySet<string> | undefined>();
  return (code, name) => {
    if (!code) return false;
    if (!known.has(code)) {
      const names = within(code, MAX_NODES)?.filter(
        (at) => at.type === 'identifier' && isSought(at, code),
      );
      known.set(code, names && new Set(names.map(({ text }) => text)));
    }
    return known.get(code)?.has(name) ?? true;
  };
}

export const mayMention = seeking(() => true);

/** Whether the node is a name that is assigned, declared or has its address taken there. */
export function isWritten({ type, role, parent }: Syntax): boolean {
  if (type !== 'identifier' || !parent) return false;
  if (parent.type === 'expression_list') return parent.role === 'left' || parent.role === 'alias';
  const isAddress = parent.type === 'unary_expression' && parent.operator === '&';
  return isAddress || role === 'name' || /^(?:inc|dec)_statement$/.test(parent.type);
}

export const mayWrite = seeking(isWritten);

/** The call that a statement only makes, for its effect. */
export function callIn(statement: Syntax | undefined): Syntax | undefined {
  const call = statement?.type === 'expression_statement' ? statement.parts[0] : undefined;
  return call?.type === 'call_expression' ? call : undefined;
}

export function isExit(statement: Syntax): boolean {
  return JUMP.test(statement.type) || ENDS.test(pathOf(callIn(statement)?.parts[0]) ?? '');
}

/** Whether the last statement of a block goes elsewhere. */
export function leaves(block: Syntax | undefined): boolean {
  const last = statementsOf(block).at(-1);
  return last !== undefined && isExit(last);
}

/** The operands of a chain of `&&`, or of `||`. */
export function termsOf(test: Syntax, operator: string): Syntax[] {
  const terms: Syntax[] = [];
  let rest = unwrap(test);
  while (rest.type === 'binary_expression' && rest.operator === operator) {
    const [left, right] = rest.parts;
    if (!left || !right || terms.length === MAX_STEPS) break;
    terms.unshift(unwrap(right));
    rest = unwrap(left);
  }
  return [rest, ...terms];
}

/** The `x` of `x == nil` or of `x != nil`. */
export function comparedWithNil(test: Syntax | undefined, operator: string): string | undefined {
  return test?.operator === operator && test.parts[1]?.type === 'nil'
    ? pathOf(test.parts[0])
    : undefined;
}

/** The type of the parameter with this name, as `net/http.Request`; empty if it is none of a library. */
export function parameterType(use: Syntax, name: string, names: Names): string {
  for (const fn of around(use).filter(isFunction)) {
    const declared = fn
      .list('parameters')
      .slice(0, MAX_STEPS)
      .find(({ parts }) => parts[0]?.role === 'name' && parts[0].text === name)
      ?.field('type');
    const type = declared?.type === 'pointer_type' ? declared.parts[0] : declared;
    if (type) return names.qualifiedName(type);
  }
  return '';
}

/** The clause of a `for` that steps one variable by one, and tests it. */
export function counterOf(
  clause: Syntax,
): { name: string; rises: boolean; test: Syntax; body: Syntax } | undefined {
  const [test, update] = [clause.field('condition'), clause.field('update')];
  const body = clause.parent?.field('body');
  if (!body || test?.type !== 'binary_expression' || !update) return undefined;
  const name = /^(?:inc|dec)_statement$/.test(update.type) ? pathOf(update.parts[0]) : undefined;
  if (name === undefined || pathOf(test.parts[0]) !== name) return undefined;
  return { name, rises: update.type === 'inc_statement', test, body };
}
