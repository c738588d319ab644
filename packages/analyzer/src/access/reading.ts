import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Words } from '../map/access/words.js';
import type { NamedInput } from '../reach/inputs.js';
import { Names, isOwnerColumn } from './names.js';
import {
  CALLER,
  CONTEXT,
  HEADERS,
  NOTHING,
  SOME_CONTEXT,
  THE_CALLER,
  add,
  choice,
  elementOf,
  elementsOf,
  holding,
  madeOf,
  originsOf,
  type Scope,
  type Term,
} from './terms.js';
import { examine } from './typed/examining.js';
import { requestField } from './typed/requests.js';
import type { Walk } from './walk.js';

const COMPARES = /^(?:==|!=|in)$/;

/** What the models call input. A header or a cookie that is a key stands for the caller. */
export function readInput({ ledger }: Walk, { channel, name }: NamedInput, node: number): Term {
  if (channel !== 'header' && channel !== 'cookie') return ledger.input(name, node);
  if (name === undefined) return HEADERS;
  if (Names.transport.test(name)) return NOTHING;
  return Words.credential.test(name) ? THE_CALLER : ledger.input(name, node);
}

/** A field of the request, or of the handler's instance, by what it is called. */
function ofExchange(walk: Walk, base: Term, name: string, node: number): Term {
  const written = base.fields?.get(name);
  if (name === 'session' && base.is === 'view' && !walk.code.r.language.hasPythonObjects)
    return NOTHING;
  const isCaller = Words.caller.test(name) || (name === 'session' && base.is === 'exchange');
  if (isCaller && (base.is === 'exchange' || /user|account/i.test(name)))
    return walk.ledger.member(THE_CALLER, name, node);
  if (written && written.all === 0n && !written.fields && !Names.service.test(name))
    return SOME_CONTEXT;
  if (written) return written;
  if (Names.tenant.test(name)) return madeOf(CALLER);
  if (base.is === 'view')
    return /^(?:request|req|ctx|context)$/.test(name)
      ? walk.exchange
      : name === 'kwargs'
        ? walk.ledger.input(undefined, node)
        : NOTHING;
  if (Words.input.test(name)) return walk.ledger.input(undefined, node);
  if (Words.exchange.test(name)) return walk.exchange;
  if (Words.credentials.test(name)) return HEADERS;
  if (Words.privilege.test(name)) return walk.ledger.member(THE_CALLER, name, node);
  return Names.service.test(name) ? NOTHING : SOME_CONTEXT;
}

export function readField(walk: Walk, base: Term, name: string, node: number): Term {
  const { program, language } = walk.code.r;
  const position = language.returnsErrors ? program.resultPosition(node) : 0;
  if (position > 0) return base.later?.[position - 1] ?? madeOf(base.is ? 0n : base.all);
  if (base.is === 'exchange' && language.isTyped) return requestField(walk, name, node);
  if (base.is === 'headers') return readInput(walk, { channel: 'header', name }, node);
  if (base.is) return ofExchange(walk, base, name, node);
  const written = base.fields?.get(name);
  if (written) return written;
  // The field with no name stands for any element, and for any key that was not known.
  const any = base.fields?.get('');
  const rest = base.all === 0n ? NOTHING : walk.ledger.member(base, name, node);
  return any ? choice([any, rest]) : rest;
}

/** A value that no call has handed over: a library's stand-in for the request, or a constant. */
function ambient(walk: Walk, node: number): Term {
  const known = walk.code.ambientAt(node);
  if (known === 'request') return walk.exchange;
  return 'channel' in known ? readInput(walk, known, node) : known;
}

/** `note.ownerId !== x` may be a check, whatever `x` is. */
function ownerTest({ code: { r }, ledger }: Walk, node: number, parts: readonly Term[]): bigint {
  const { program } = r;
  const sides = program.operands(node);
  const at = sides.findIndex(
    (side, position) =>
      program.op(side) === Op.Member &&
      isOwnerColumn(program.text(side)) &&
      parts[position]?.own === 0n,
  );
  const other = program.op(program.origin(sides[1 - at] ?? NONE));
  if (at < 0 || other === Op.Literal || parts[1 - at]?.all !== 0n) return 0n;
  return ledger.meet([parts[at]?.all ?? 0n, CONTEXT], node, false) & ledger.verdicts;
}

function operate(walk: Walk, node: number, parts: readonly Term[], scope: Scope): Term {
  const { program, language } = walk.code.r;
  const operator = program.text(node);
  if (operator === 'or') return choice(parts);
  // A conversion to a number.
  if (language.isTyped && operator === 'arithmetic' && parts.length === 1) return choice(parts);
  if (language.isTyped) examine(walk, node, parts, scope);
  // `user && user.id` is the id, and as a test it rests on both.
  if (operator === 'and') {
    const [first = NOTHING, last = NOTHING] = parts;
    return last.is || last.fields ? last : madeOf(first.all | last.all, last.own);
  }
  // Whether a record is there says nothing of the tests that its fields have been through.
  const [only, other] = parts.filter(
    (_, at) => program.op(program.operand(node, at)) !== Op.Literal,
  );
  if (only && !other) return madeOf(only.all | (originsOf(only) & ~walk.ledger.doubts));
  const isComparison = COMPARES.test(operator);
  const all =
    walk.ledger.meet(parts.map(originsOf), node, isComparison) |
    (isComparison ? ownerTest(walk, node, parts) : 0n);
  // `Note.owner_id == user.id` in a query names a column.
  const [column = NONE] = program.operands(node);
  const [left, right] = parts;
  const isColumn = !language.isTyped && program.op(column) === Op.Member && left?.all === 0n;
  if (isComparison && isColumn && right && all !== 0n)
    return { ...holding([[program.text(column), right]]), all: all & walk.ledger.verdicts };
  if (operator === 'arithmetic' && parts.some(({ fields }) => fields))
    return holding(parts.map((part, at) => [`${at}`, part]));
  return madeOf(all);
}

/** `append(list, more)` keeps the elements apart, as they may be the values of one query. */
function joinedList(walk: Walk, node: number, scope: Scope): Term {
  const { program } = walk.code.r;
  const list = holding();
  for (const at of program.operands(node)) {
    const isSpread = program.op(at) === Op.Spread;
    const value = walk.valueOf(isSpread ? program.operand(at, 0) : at, scope);
    for (const item of isSpread ? elementsOf(value) : [value])
      add(list, `${list.fields.size}`, item);
  }
  return list;
}

function listOf(walk: Walk, node: number, scope: Scope): Term {
  const { program, language } = walk.code.r;
  if (language.isTyped) return joinedList(walk, node, scope);
  const items = program
    .operands(node)
    .map((at, position): [string, Term] =>
      program.op(at) === Op.Spread
        ? ['', elementOf(walk.valueOf(program.operand(at, 0), scope))]
        : [`${position}`, walk.valueOf(at, scope)],
    );
  const spread = items.filter(([name]) => name === '').map(([, item]) => item);
  return holding(spread.length > 1 ? [...items, ['', choice(spread)]] : items);
}

function index(walk: Walk, node: number, scope: Scope): Term {
  const { program } = walk.code.r;
  const base = walk.valueOf(program.operand(node, 0), scope);
  const key = walk.valueOf(program.operand(node, 1), scope);
  if (key.text !== undefined) return readField(walk, base, key.text, node);
  walk.ledger.examined |= key.own;
  if (base.is) return SOME_CONTEXT;
  // `user.teams[id]`.
  return key.all === 0n
    ? elementOf(base)
    : madeOf(walk.ledger.meet([originsOf(base), key.all], node, true));
}

/** An empty struct serves as a key, and one that embeds the request is the request. */
function structAt(walk: Walk, node: number): Term {
  const { program, types } = walk.code.r;
  if (walk.code.ambientAt(node) === 'request') return walk.exchange;
  const type = types.typeOf(node);
  const isKey = type !== NONE && !types.members().has(type) && program.flag(node) === 0;
  return { ...holding(), type, text: isKey ? program.text(program.owner(type)) : undefined };
}

/** The value of a node that does nothing. Without a `scope`, it lies outside all that is running. */
export function readNode(walk: Walk, node: number, scope: Scope | undefined): Term {
  const { program } = walk.code.r;
  const op = program.op(node);
  if (op === Op.String) return { ...NOTHING, text: program.text(node) };
  if (op === Op.Function) return { ...NOTHING, closure: { fn: node, outer: scope } };
  if (!scope) return ambient(walk, node);
  const parts = (): Term[] => program.operands(node).map((at) => walk.valueOf(at, scope));
  switch (op) {
    case Op.Read:
    case Op.Member: {
      const value =
        op === Op.Read
          ? choice(parts())
          : readField(
              walk,
              walk.valueOf(program.operand(node, 0), scope),
              program.text(node),
              node,
            );
      // `const user = requireLogin()`, where the call was not seen to give anything.
      const isFound =
        op === Op.Read &&
        /^(?:user|session|me)(?:_?id)?$/i.test(program.text(node)) &&
        program.isCall(program.origin(node)) &&
        !walk.code.r.language.isTyped;
      if (
        isFound &&
        value.all === 0n &&
        !value.fields &&
        !(walk.code.r.language.hasPythonObjects && program.text(node) === 'session')
      )
        return SOME_CONTEXT;
      return value === NOTHING ? ambient(walk, node) : value;
    }
    case Op.Global:
    case Op.Import:
      return ambient(walk, node);
    case Op.Object:
      return walk.code.r.language.isTyped ? structAt(walk, node) : holding();
    case Op.Array:
      return listOf(walk, node, scope);
    case Op.Index:
      return index(walk, node, scope);
    case Op.Key:
      return madeOf(originsOf(parts()[0] ?? NOTHING));
    case Op.Concat: {
      const texts = parts().filter(({ all }) => all !== 0n);
      const origins = texts.map(({ all }) => all);
      const own = texts.reduce((sum, part) => sum | part.own, 0n);
      return madeOf(walk.ledger.meet(origins, node, false), texts.length > 1 ? own & ~CALLER : own);
    }
    case Op.Operator:
      return operate(walk, node, parts(), scope);
    default:
      return NOTHING;
  }
}
