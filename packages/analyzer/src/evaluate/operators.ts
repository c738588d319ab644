import { Flag, Op } from '@bug-hunter/code-index/internal';
import { HOLE } from '../resolve/constants.js';
import type { Machine } from './machine.js';
import { equalsSetting, presumed } from './settings.js';
import {
  NULL,
  PLAIN_ROLE,
  either,
  heavier,
  isLacking,
  isNull,
  isOfCaller,
  isOpaque,
  isThing,
  markAmong,
  markOf,
  optionsOf,
  scalar,
  stringOf,
  textOf,
  unknown,
  type Primitive,
  type Scalar,
  type Thing,
  type Value,
} from './values.js';

export const MAX_TEXT = 2000;
/** The label of a response that a library has made. */
export const RESPONSE = 'Response';
const HIGH_ROLE = /admin|super_?user|staff|moderator/i;

export function truthOf(m: Machine, value: Value): boolean | undefined {
  if (value.is === 'either') {
    const first = truthOf(m, value.options[0] ?? NULL);
    for (const option of value.options) if (truthOf(m, option) !== first) return undefined;
    return first;
  }
  if (value.is === 'scalar') return value.value === HOLE ? undefined : Boolean(value.value);
  if (isOpaque(value)) return value.isPresent || value.library?.call?.isNew ? true : undefined;
  const size = value.items?.length ?? value.fields?.size ?? 0;
  const isPlain = value.is !== 'function' && value.parents.length === 0 && !value.lookUp;
  if (!m.r.language.hasPythonObjects || !isPlain || size > 0) return true;
  return value.isPartial ? undefined : false;
}

/** A truth value that rests on what its sources rest on. */
export function verdict(truth: boolean | undefined, source: Value, other?: Value): Value {
  const mark = heavier(markOf(source), markOf(other));
  if (truth !== undefined && isThing(source) && source.isPresent) return scalar(truth);
  if (truth !== undefined)
    return scalar(truth, mark === 'input' || mark === 'verdict' ? undefined : mark);
  // `!user`, where only some ways of finding one are known to fail.
  const mayLack = mark !== 'privilege' && !other && optionsOf(source).some(isLacking);
  return unknown(mayLack ? 'verdict' : mark === 'verdict' || mark === 'input' ? mark : undefined);
}

export function mayBeList(value: Value): boolean {
  return value.is === 'either' ? value.options.some(mayBeList) : value.is === 'list';
}

export function concatenate(m: Machine, parts: readonly Value[]): Value {
  if (parts.some(mayBeList)) return m.spread(parts);
  const lacking = parts.find(
    (part) => isLacking(part) && part.mark !== 'caller' && part.value !== '',
  );
  if (lacking) return lacking;
  const terms = m.r.language.isTyped ? parts.flatMap((part) => numberOf(part) ?? []) : [];
  if (terms.length > 1 && terms.length === parts.length)
    return scalar(terms.reduce((a, b) => a + b));
  if (
    parts.some((part) => part.is === 'scalar' && typeof part.value === 'number') &&
    !parts.some((part) => stringOf(part) !== undefined)
  )
    return unknown();
  let text = '';
  for (const part of parts) {
    const more = text.length > MAX_TEXT ? '' : textOf(part);
    text += more.startsWith(HOLE) && text.endsWith(HOLE) ? more.slice(1) : more;
  }
  if (text === HOLE || text.length > MAX_TEXT) return unknown(parts.find(isThing)?.mark);
  return scalar(
    text,
    parts.some(isLacking)
      ? undefined
      : markAmong(parts.filter((part) => part.is === 'scalar' || part.mark === 'error')),
  );
}

function equalsLacking({ mark }: Scalar, other: Scalar | Thing): boolean | undefined {
  if (other.is !== 'scalar')
    return other.mark === 'input' && mark !== 'privilege' ? undefined : false;
  // The key that a server compares with is set where it runs.
  if (other.mark === 'setting') return false;
  return !other.value || (mark === 'privilege' && PLAIN_ROLE.test(String(other.value)));
}

function equalOnce(a: Scalar | Thing, b: Scalar | Thing): boolean | undefined {
  if (isLacking(a) && a.value === null) return equalsLacking(a, b);
  if (isLacking(b) && b.value === null) return equalsLacking(b, a);
  if (a.is === 'scalar' && b.is === 'scalar') {
    const isKnown = [a, b].every(({ value }) => typeof value !== 'string' || !value.includes(HOLE));
    if (!isKnown) return a.value === null || b.value === null ? false : undefined;
    // A default of `False` is not lowered.
    return a.value === b.value || (a.value === null && b.value === false ? undefined : false);
  }
  const isRouter = (one: Value): boolean => isThing(one) && one.isHandler;
  if ((isRouter(a) && isNull(b)) || (isRouter(b) && isNull(a))) return false;
  return a === b ? true : isOpaque(a) || isOpaque(b) ? undefined : false;
}

export function equals(a: Value, b: Value): boolean | undefined {
  if (a.is !== 'either' && b.is !== 'either') return equalOnce(a, b);
  const all = optionsOf(a).flatMap((one) => optionsOf(b).map((other) => equalOnce(one, other)));
  return all.every((result) => result === all[0]) ? all[0] : undefined;
}

export function not(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

export function some(
  results: readonly (boolean | undefined)[],
  isPartial: boolean = false,
): boolean | undefined {
  if (results.includes(true)) return true;
  return isPartial || results.includes(undefined) ? undefined : false;
}

export function contains(m: Machine, container: Value, member: Value): Value {
  const name = stringOf(member);
  if (isLacking(container))
    return container.mark === 'privilege' && PLAIN_ROLE.test(name ?? '')
      ? scalar(true)
      : scalar(false, container.mark);
  const result = (truth: boolean | undefined): Value => verdict(truth, container, member);
  if (container.is === 'scalar')
    return result(name === undefined ? undefined : stringOf(container)?.includes(name));
  if (container.is === 'either')
    return either(container.options.map((option) => contains(m, option, member)));
  if (container.items) {
    const found = container.items.map((item) => equals(item, member));
    return result(some(found, container.isPartial && !isLacking(member)));
  }
  if (isLacking(member)) return scalar(false, member.mark);
  if (name === undefined) return result(undefined);
  if (container.fields?.has(name) && !isOpaque(container)) return result(true);
  const field = m.member(container, name);
  return isLacking(field) ? scalar(false, field.mark) : result(isNull(field) ? false : undefined);
}

function numberOf(value: Value): number | undefined {
  if (value.is !== 'scalar') return undefined;
  if (value.value === null) return isLacking(value) ? 0 : undefined;
  return typeof value.value === 'number' ? value.value : undefined;
}

function order(operator: string, left: Value, right: Value): boolean | undefined {
  const [a, b] = [numberOf(left), numberOf(right)];
  if (a === undefined || b === undefined) {
    // A plain caller ranks below any level that the code asks for.
    const side = [left, right].findIndex((value) => isLacking(value) && value.mark === 'privilege');
    return side < 0 ? undefined : operator.startsWith(side === 0 ? '<' : '>');
  }
  return operator.startsWith('<')
    ? a < b || (operator === '<=' && a === b)
    : a > b || (operator === '>=' && a === b);
}

function typeOf(value: Value): Primitive | undefined {
  if (value.is === 'scalar') return value.value === null ? 'undefined' : typeof value.value;
  if (value.is === 'function') return value.is;
  return value.is === 'object' || value.is === 'list' ? 'object' : undefined;
}

function isBlank(value: Value): boolean {
  if (value.is === 'scalar') return value.value === '';
  return value.is === 'list' && value.items?.length === 0 && !value.isPartial;
}

function shortCircuit(m: Machine, left: Value, right: Value | undefined, stopsAt: boolean): Value {
  const truth = truthOf(m, presumed(left));
  if (truth === stopsAt || right === undefined) return left;
  if (truth !== undefined) {
    // In `!user && other`, the outcome still rests on the caller.
    const inherits = isLacking(left) && right.is === 'scalar' && typeof right.value !== 'string';
    if (
      isLacking(left) &&
      ((left.mark === 'credential' && right.mark === 'input') || isBlank(right))
    )
      return left;
    return inherits ? scalar(right.value, heavier(left.mark, right.mark)) : right;
  }
  if (
    truthOf(m, right) === stopsAt &&
    right.is === 'scalar' &&
    (isLacking(right) || typeof right.value === 'boolean')
  )
    return right;
  // In `user && user.rank < least`, the member is there.
  if (
    !stopsAt &&
    !m.r.language.isTyped &&
    isLacking(right) &&
    right.mark === 'privilege' &&
    optionsOf(left).some(isOfCaller)
  )
    return right;
  return either([...optionsOf(left).filter((option) => truthOf(m, option) !== !stopsAt), right]);
}

/** An absent key is compared with one that the server holds, which may not have been loaded yet. */
function isStoredKey({ program }: Machine, node: number, left: Value, right: Value): boolean {
  const at = [left, right].findIndex((side) => isLacking(side) && side.mark === 'credential');
  const other = at < 0 ? Op.Literal : program.op(program.origin(program.operand(node, 1 - at)));
  return other === Op.Member || other === Op.Call;
}

/** Something of a plain caller's is compared with what the code calls an administrator's. */
function asksHighRole({ program }: Machine, node: number, left: Value, right: Value): boolean {
  const at = [left, right].findIndex(isOfCaller);
  const other = at === 0 ? right : left;
  if (at < 0 || isOfCaller(other)) return false;
  return HIGH_ROLE.test(stringOf(other) ?? program.text(program.operand(node, 1 - at)));
}

/** In `where(User.id == caller.id)` the comparison is a filter, which finds what is the caller's. */
function callerInFilter(m: Machine, node: number, left: Value, right: Value): Value | undefined {
  const caller = m.r.language.hasPythonObjects ? [left, right].find(isOfCaller) : undefined;
  return caller && m.r.uses.of(node).some((at) => m.program.isCall(at)) ? caller : undefined;
}

/** A field that is left out holds the zero of its type. */
function zeroed(m: Machine, value: Value, other: Value): Value {
  const isUnset = m.r.language.isTyped && isNull(value) && !isLacking(value);
  return isUnset && other.is === 'scalar' && !other.value ? other : value;
}

/** `right` is absent when it was not reached. */
export function operate(m: Machine, node: number, left: Value, right: Value | undefined): Value {
  const operator = m.program.text(node);
  const other = right ?? NULL;
  switch (operator) {
    case 'not':
      return verdict(not(truthOf(m, presumed(left))), left);
    case 'or':
    case 'and':
      if (m.program.flag(node) === Flag.Default)
        return isNull(left) && !isLacking(left) ? other : left;
      return shortCircuit(m, left, right, operator === 'or');
    case '==':
    case '!=': {
      if (asksHighRole(m, node, left, other)) return scalar(operator === '!=', 'privilege');
      const filter = callerInFilter(m, node, left, other);
      if (filter) return filter;
      const isEqual =
        equalsSetting(left, other) ??
        equalsSetting(other, left) ??
        (isStoredKey(m, node, left, other)
          ? false
          : equals(zeroed(m, left, other), zeroed(m, other, left)));
      return verdict(operator === '==' ? isEqual : not(isEqual), left, other);
    }
    case 'in':
      return contains(m, other, left);
    case 'typeof': {
      const type = typeOf(left);
      return type === undefined ? unknown(markOf(left)) : scalar(type, left.mark);
    }
    case 'instanceof':
      // Code asks this of a response that a check has made only to find out that it is one.
      if (left.is === 'object' && left.label === RESPONSE) return scalar(true);
      return verdict(left.is === 'scalar' ? false : undefined, left);
    case 'is':
      return verdict(isNull(left) ? false : isOfCaller(left) || undefined, left);
    case 'complement':
      return verdict(numberOf(left) === undefined ? undefined : numberOf(left) !== -1, left);
    case 'arithmetic': {
      const [a, b] = [numberOf(left), numberOf(other)];
      if (m.program.flag(node) === Flag.Subtracts && a !== undefined && b !== undefined)
        return scalar(a - b);
      // A declared type converts one value; `A | B` and `A & B` join two classes of permission.
      if (right === undefined)
        return isLacking(left) || m.r.language.hasPythonObjects ? left : unknown();
      const classes = [left, right].flatMap(optionsOf);
      if (classes.every(({ is }) => is === 'function' || is === 'library' || is === 'list'))
        return m.program.flag(node) === Flag.Intersects ? m.list([left, right]) : either(classes);
      return isLacking(left) ? left : unknown();
    }
    case 'delete':
      return NULL;
    default:
      return verdict(order(operator, left, other), left, other);
  }
}
