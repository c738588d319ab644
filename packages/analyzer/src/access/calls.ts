import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { remember } from '@bug-hunter/contracts/internal';
import { Words } from '../map/access/words.js';
import type { Invocation } from '../resolve/call-graph.js';
import { libraryCall } from './library-calls.js';
import { Names } from './names.js';
import { useStore } from './store-calls.js';
import {
  CALLER,
  CONTEXT,
  HEADERS,
  NOTHING,
  choice,
  elementOf,
  holding,
  madeOf,
  originsOf,
  type Origins,
  type Scope,
  type Term,
} from './terms.js';
import type { Walk } from './walk.js';

/** How far from the handler a call is followed that is given no input, and how much less far later on. */
const Depth = { WithCaller: 5, WithNothing: 3, Later: 3 } as const;

export interface Call {
  site: number;
  name: string;
  scope: Scope;
  self: Term;
  values: readonly Term[];
  keywords: Term;
}

function callAt(walk: Walk, site: number, scope: Scope): Call {
  const { program, language } = walk.code.r;
  const values = program.arguments(site).flatMap((at) => {
    if (program.op(at) !== Op.Spread) return [walk.valueOf(at, scope)];
    const list = walk.valueOf(program.operand(at, 0), scope);
    return list.fields && !list.is && list.all === 0n
      ? [...list.fields.values()]
      : [list.is ? list : elementOf(list)];
  });
  const self = walk.valueOf(program.operand(site, 1), scope);
  const keywords = walk.valueOf(program.keywords(site), scope);
  const spelled = program.spelling(site);
  // A capital only says that a name is exported.
  const name = language.isTyped
    ? spelled.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (start) => start.toLowerCase())
    : spelled;
  return { site, name, scope, self, values, keywords };
}

/** One key for the calls that a function could not tell apart, and none where one could change what it is given. */
function keyOf(fn: number, { self, values, keywords }: Call): string | undefined {
  const given = [self, ...values, keywords];
  if (given.some(({ fields, closure, is }) => closure ?? (fields && !is))) return undefined;
  return [
    fn,
    ...given.map(
      ({ own, all, text, is }) => is ?? text ?? `${own.toString(32)}.${all.toString(32)}`,
    ),
  ].join();
}

function follow(walk: Walk, call: Call, target: Invocation): Term {
  const { fn } = target;
  const { calls, heap, program } = walk.code.r;
  if (calls.constructs(target)) {
    const self = holding();
    walk.call(fn, undefined, { ...call, self });
    // A form or a serializer does with its arguments what its library does.
    const isLibrarys = heap
      .ancestry(program.operand(fn, 0))
      .some((at) => heap.libraryParents(at).length > 0);
    return isLibrarys ? choice([self, libraryCall(walk, { ...call, self: NOTHING }, false)]) : self;
  }
  const key = keyOf(fn, call);
  const run = (): Term => walk.call(fn, walk.scopes.get(program.owner(fn)), call);
  return key === undefined ? run() : remember(walk.results, key, run);
}

/** `can(user, 'delete')` and `requireAdmin()` ask for a right, however they find the answer. */
function askedRight(walk: Walk, { site, name, scope, values }: Call, origins: Origins): Origins {
  const { program } = walk.code.r;
  if ((origins & CALLER) === 0n || !Names.asks.test(name)) return 0n;
  const written = program.arguments(site).map((at, position) => {
    const isConstant =
      /^[A-Z][A-Z_\d]+$/.test(program.text(at)) && walk.valueOf(at, scope).all === 0n;
    return values[position]?.text ?? (isConstant ? program.text(at) : '');
  });
  const named = written.find((text) => /^[\w:.-]{2,60}$/.test(text));
  const isOfRights =
    Words.privilege.test(name) || (named !== undefined && /^_?(?:can|may|authori[sz]e)/.test(name));
  if (!isOfRights) return 0n;
  const right = walk.ledger.right(named ?? name, site, named !== undefined);
  if (walk.code.isUnused(site)) walk.ledger.demanded |= right;
  return right;
}

function resultOf(walk: Walk, call: Call, given: Origins): Term {
  const { site, scope, self, values, keywords } = call;
  const { program } = walk.code.r;
  const callee = program.operand(site, 0);
  const value =
    program.op(callee) === Op.Member && !self.fields ? NOTHING : walk.valueOf(callee, scope);
  const { closure } = value;
  if (closure?.outer && walk.mayRun(closure.fn)) return walk.call(closure.fn, closure.outer, call);
  const { targets: all, handsOn } = walk.code.calleeAt(site);
  // A type that wraps another of its interface hands the call to that one, and not to itself.
  const isOfWrapper = walk.code.r.language.isTyped && all.length > 1;
  const targets = isOfWrapper ? all.filter(({ fn }) => fn !== scope.fn) : all;
  if (handsOn) return NOTHING;
  if (targets.some(({ fn }) => walk.code.r.types.isType(fn))) return values[0] ?? NOTHING;
  // The name of a constant is its text.
  if (call.name === 'string' && self.text !== undefined) return self;
  // A library has run the function that it wraps, as in `cache(async () => …)()`.
  if (
    !closure &&
    !value.is &&
    value.all !== 0n &&
    program.op(callee) !== Op.Member &&
    targets.length === 0
  )
    return choice([value, libraryCall(walk, call, false)]);
  const { askers, users } = walk.code;
  if (targets.length === 0 || !targets.every(({ fn }) => walk.mayRun(fn))) {
    // What is left unread may find the caller by itself, and check its input against that.
    if (targets.some(({ fn }) => askers.has(fn))) walk.ledger.doubt(given, site);
    return libraryCall(walk, call, walk.code.r.calls.targets.has(site));
  }
  const isGiven =
    (given & walk.ledger.inputs) !== 0n ||
    [self, ...values, keywords].some((one) => one.closure ?? one.is === 'exchange');
  const depth = walk.calls.length + (walk.isEarly ? 0 : Depth.Later);
  const matters = isGiven || (given !== 0n && depth <= Depth.WithCaller);
  const followed = targets.filter(
    ({ fn }) =>
      matters ||
      walk.scopes.has(program.owner(fn)) ||
      (depth <= Depth.WithCaller && askers.has(fn)) ||
      (depth <= Depth.WithNothing && users.has(fn)),
  );
  // Far from the handler, several targets are back ends that do the same.
  if (
    walk.calls.length > Depth.WithNothing &&
    followed.every(({ fn }) => program.text(fn) === program.text(followed[0]?.fn ?? NONE))
  )
    followed.splice(1);
  if (followed.length === 0) return madeOf(given);
  const before = walk.lapses.mark();
  const result = choice(followed.map((target) => follow(walk, call, target)));
  walk.lapses.called(call, followed, result, before);
  return result;
}

/** `getCurrentUser()` and `getSession(req)` give the caller, wherever they look. */
function findsCaller(
  { code: { r }, ledger }: Walk,
  { site, name, values }: Call,
  given: Origins,
): boolean {
  const isNamedSo = Words.asksCaller.test(name) || Words.findsCaller.test(name);
  if (
    !isNamedSo ||
    (given & ledger.inputs) !== 0n ||
    /[a-z](?:By|For|Of)[A-Z]|_(?:by|for|of)_/.test(name)
  )
    return false;
  // In Python that is mostly the database's.
  if (name === 'get_session' && r.language.hasPythonObjects) return false;
  const isBare = values.length === 0 && r.program.keywords(site) === NONE;
  return isBare || (given & CALLER) !== 0n || /session$/i.test(name);
}

export function runCall(walk: Walk, site: number, scope: Scope): Term {
  const { program } = walk.code.r;
  if (program.op(site) === Op.Call && program.flag(site) & Flag.Decorates)
    return walk.valueOf(program.argument(site, 0), scope);
  const call = callAt(walk, site, scope);
  const { name, self, values, keywords } = call;
  const given = [self, ...values, keywords].reduce((sum, one) => sum | originsOf(one), 0n);
  walk.lapses.calling(call);
  const { isTyped } = walk.code.r.language;
  if (isTyped && Names.logs.test(name) && !self.is && !values.some(({ is }) => is)) return NOTHING;
  if (!isTyped && self.is === 'exchange' && Names.answers.test(name) && values.length > 0) {
    walk.ledger.shown |= given;
    return NOTHING;
  }
  const isResponse = (one: Term, at: number): boolean =>
    one.is === 'exchange' &&
    /^(?:res|response|reply)$/.test(program.text(program.argument(site, at)));
  if (!isTyped && values.some(isResponse)) walk.ledger.shown |= given;
  const branches = walk.ofCaller.size;
  walk.calls.push(site);
  const result = useStore(walk, call) ?? resultOf(walk, call, given);
  walk.calls.pop();
  const meaning = walk.code.calleeAt(site).meaning;
  if (meaning === 'request') return walk.exchange;
  if (meaning === 'credentials' && values.length === 0) return HEADERS;
  const isSeen =
    isTyped && ((given & CALLER) === 0n || (originsOf(result) & walk.ledger.inputs) !== 0n);
  if (meaning === 'caller' || (!isSeen && findsCaller(walk, call, given)))
    return { own: CALLER, all: CALLER | result.all };
  const right = askedRight(walk, call, given | result.all);
  // A client that is made for the caller may keep to its rows.
  const isLost =
    !(isTyped && result.text !== undefined) &&
    result.all === 0n &&
    !result.fields &&
    !result.closure &&
    (given & (CALLER | CONTEXT)) !== 0n;
  // So may a query that is built by tests of the caller.
  const isShaped =
    walk.ofCaller.size > branches && result.all !== 0n && (result.all & walk.ledger.inputs) === 0n;
  // What was not seen to give anything may still give what it has found by its input.
  const found = result === NOTHING && !self.is ? given & walk.ledger.inputs : 0n;
  // A function that is made of values, as a query's predicate or scope is, stands for them.
  const bound = isTyped && result.closure ? given : 0n;
  const more = found | bound | right | ((isLost && !self.is) || isShaped ? CONTEXT : 0n);
  return more === 0n || result.is ? result : { ...result, all: result.all | more };
}
