import { quoteCode as quote } from '../quote-code.js';
import type { Found } from '../syntax-rules/rule.js';
import { ERROR_NAME, isSurelyNil } from './nil-errors.js';
import {
  after,
  around,
  comparedWithNil,
  isFunction,
  mayMention,
  mayWrite,
  pathOf,
  termsOf,
  within,
  type Names,
} from './shapes.js';
import { lastName, statementsOf, type Syntax } from './syntax.js';

const SIMPLE =
  /^(?:(?:expression|return|assignment|inc|dec|defer)_statement|short_var_declaration)$|_expression$/;
/** They give nil with their error. */
const FAILS_WITH_NIL =
  /^(?:net\/http\.(?:Get|Head|Post|PostForm|NewRequest\w*)|net\/url\.Parse\w*|os\.L?[sS]tat)$/;

const MAY_GIVE_NIL = /^(?:Do$|Get$|Head$|Post|NewRequest|Parse|L?[sS]tat$)/;

function found(at: Syntax, name: string, when: string): Found<Syntax> {
  return {
    at,
    claim: `${quote(at.text)} is used where ${quote(name)} is nil.`,
    trigger: `${when}, this panics`,
  };
}

/** The use of a field or of the pointee that running `code` cannot avoid. A method may accept nil. */
function dereference(
  code: Syntax | undefined,
  name: string,
  hasMethods = false,
): Syntax | undefined {
  for (const at of (code && SIMPLE.test(code.type) && within(code)) || []) {
    if (isFunction(at) || at.operator === '&&' || at.operator === '||') return undefined;
    // `unsafe.Sizeof` evaluates nothing.
    if (at.type === 'identifier' && at.text === 'unsafe') return undefined;
    const isField = at.type === 'selector_expression' && (hasMethods || at.role !== 'function');
    const isUse = isField || (at.type === 'unary_expression' && at.operator === '*');
    if (isUse && pathOf(at.parts[0]) === name) return at;
  }
  return undefined;
}

/** `x == nil && x.y`, `x != nil || x.y` and `if x == nil { x.y }`. */
export function nilAfterTest(test: Syntax): Found<Syntax> | undefined {
  const { parent, operator } = test;
  if (operator === '!=' && parent?.parts.at(-1)?.role === 'consequence') return undefined;
  const name = comparedWithNil(test, operator);
  if (name === undefined || !parent) return undefined;
  let code: Syntax | undefined;
  if (parent.type === 'if_statement')
    [code] = statementsOf(parent.field(operator === '==' ? 'consequence' : 'alternative'));
  else if (parent.operator === (operator === '==' ? '&&' : '||') && test.next) code = test.next;
  const at = code && dereference(code, name);
  return at && found(at, name, `When ${quote(name)} is nil`);
}

/** The result of a call, in the branch that handles its error. */
export function nilAfterFailure(node: Syntax, names: Names): Found<Syntax> | undefined {
  const made = node.field('initializer') ?? node.previous;
  if (made?.parts[0]?.role !== 'left' || made.parts[0].parts.length !== 2) return undefined;
  const call = made.parts[1]?.parts[0];
  if (!MAY_GIVE_NIL.test(lastName(call))) return undefined;
  const [result, error] = made.list('left');
  const test = node.field('condition');
  const callee = call?.type === 'call_expression' ? call.parts[0] : undefined;
  if (!result || !error || !test || !call || !callee) return undefined;
  const isSent =
    lastName(callee) === 'Do' && /^\(req\w*\)$/.test(call.field('arguments')?.text ?? '');
  if (!isSent && !FAILS_WITH_NIL.test(names.qualifiedName(callee))) return undefined;
  const name = result.text;
  const isFailure = (term: Syntax | undefined): boolean =>
    comparedWithNil(term, '!=') === error.text;
  const [first, second] = termsOf(test, '&&');
  const statements = termsOf(test, '||').some(isFailure)
    ? statementsOf(node.field('consequence'))
    : [];
  const code =
    isFailure(first) && second ? second : statements.find((one) => mayMention(one, name));
  const at = dereference(code, name, true);
  return at && !mayWrite(code, name)
    ? found(at, name, `When ${quote(call.text)} fails`)
    : undefined;
}

/** `err.Error()` where an earlier test has dealt with the error, or where another fault leads too. */
export function nilError(at: Syntax): Found<Syntax> | undefined {
  const callee = at.parts[0];
  if (callee?.parts[1]?.text !== 'Error') return undefined;
  const name = pathOf(callee.parts[0]);
  if (name === undefined || !ERROR_NAME.test(name)) return undefined;
  if (isSurelyNil(at, name)) return found(at, name, 'Whenever this line is reached');
  const branch = around(at).find(({ type }) => type === 'block' || type.endsWith('_case'));
  const test = branch?.role === 'consequence' ? branch.parent?.field('condition') : undefined;
  const [first, other] = test ? termsOf(test, '||') : [];
  if (!other || comparedWithNil(first, '!=') !== name || mayMention(other, name)) return undefined;
  // Most functions give no nil and no invalid token without an error, so such a test is a precaution.
  const isPrecaution = /== nil$|\.Valid$/.test(other.text);
  if (isPrecaution || mayWrite(branch, name)) return undefined;
  return {
    ...found(at, name, `When there is no error and ${quote(other.text)} holds`),
    claim: `${quote(at.text)} is used in a branch that is also taken when ${quote(name)} is nil.`,
  };
}

/** A map that is declared and never made. */
export function nilMap(declaration: Syntax): Found<Syntax> | undefined {
  const [variable, type, value] = declaration.parts[0]?.parts ?? [];
  if (!variable || type?.type !== 'map_type' || value) return undefined;
  const name = variable.text;
  const later = after(declaration);
  const first = later.find((statement) => mayMention(statement, name));
  if (!first || later.at(-1)?.next || later.some((one) => mayWrite(one, name))) return undefined;
  const at = within(first)?.find(
    ({ type, parts, parent }) =>
      type === 'index_expression' &&
      pathOf(parts[0]) === name &&
      (parent?.role === 'left' || parent?.type === 'inc_statement'),
  );
  return at && found(at, name, 'The map was never made, so when an entry is written');
}
