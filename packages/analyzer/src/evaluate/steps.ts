import { posix } from 'node:path';
import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { copyFields, element, gather, listOf, nextKey } from './collections.js';
import { decorate } from './decorators.js';
import { fieldDefault } from './defaults.js';
import { Reach, type Frame } from './frame.js';
import type { Machine } from './machine.js';
import { narrowed } from './narrowing.js';
import { concatenate, operate } from './operators.js';
import { callAsWritten, caughtError } from './promises.js';
import { asDefault, makeAs, makeTyped, methodOfFunction } from './typed-values.js';
import { NEVER, NULL, isNull, isThing, optionsOf, scalar, stringOf } from './values.js';
import type { Thing, Value } from './values.js';

const [TRUE, FALSE] = [scalar(true), scalar(false)];

function operand(m: Machine, frame: Frame, node: number, at: number): Value {
  return m.identities.valueOf(m.program.operand(node, at), frame);
}

/** A name that its package does not declare is generated, or in a file that was not read. */
function isUndeclared({ program, r }: Machine, node: number): boolean {
  if (program.op(node) !== Op.Member) return false;
  const holder = program.origin(program.operand(node, 0));
  return program.packageNames.has(holder) && !r.heap.isBornWith(holder, program.name(node));
}

function call(m: Machine, frame: Frame, node: number): Value | undefined {
  const { program, identities } = m;
  const written = program.operand(node, 0);
  const receiver = program.operand(node, 1);
  const isNew = program.op(node) === Op.New;
  const flag = isNew ? 0 : program.flag(node);
  if (flag & Flag.Decorates) return decorate(m, frame, node);
  // Whoever has loaded the file starts the program, once all of it is set up.
  if (m.r.language.isTyped && program.is(written, Op.Function, 'main')) return NULL;
  let callee = identities.valueOf(written, frame);
  if (flag & Flag.Accessor) {
    const getter = m.make('getter');
    getter.wraps = program.arity(node) === 2 && isThing(callee) ? callee : undefined;
    return getter;
  }
  const { isTyped } = m.r.language;
  // The methods of a declared type are the same for a caller, a guest and anything else.
  const isLost = isTyped
    ? optionsOf(callee).every((one) => one.is === 'unknown' || isNull(one))
    : callee.is === 'unknown' && !callee.mark;
  if (isLost) {
    const [target, other] = m.r.calls.targets.get(node);
    if (target && !other && target.kind !== 'callback')
      callee = identities.thingOf(target.fn) ?? callee;
    else if (isTyped && identities.find(receiver, frame)?.is === 'function')
      callee = methodOfFunction(m, program.name(written)) ?? callee;
    else if (isTyped && isUndeclared(m, written))
      callee = m.libraries.at([], program.text(written), m.epoch);
  }
  const { items = [], isPartial } = listOf(m, frame, program.arguments(node));
  // `f(g())` is given all the results of `g`.
  if (program.arity(node) === 3) items.push(...(frame.later?.get(program.operand(node, 2)) ?? []));
  const byName = identities.find(program.keywords(node), frame);
  // `module.Class()` makes an instance; `Parent.__init__(self)` is given one.
  const isMade =
    callee.is === 'function' &&
    program.flag(callee.node) & Flag.Constructor &&
    receiver === program.operand(written, 0);
  const self = receiver === NONE || isMade ? undefined : identities.valueOf(receiver, frame);
  const more = {
    site: node,
    self,
    keywords: isThing(byName) ? byName : undefined,
    isPartial,
    isNew,
  };
  m.later = undefined;
  const result =
    m.epoch === 0 ? m.apply(callee, items, more) : callAsWritten(m, frame, callee, items, more);
  if (isTyped) (frame.later ??= new Map()).set(node, m.later);
  return result.is === 'unknown' && result !== NEVER ? identities.identify(node, result) : result;
}

function object(m: Machine, frame: Frame, node: number): Thing {
  const { program, identities } = m;
  const made = identities.remember(node, m.make('object', '', node));
  if (program.arity(node) === 0) return made;
  const defines = program.operands(node).filter((at) => program.op(at) === Op.Define);
  for (const at of defines) if (at < node) made.set(program.text(at), operand(m, frame, at, 1));
  if (program.owner(frame.fn) !== NONE || program.moduleOf(node).exports !== node) return made;
  // A module that is imported in a cycle shows the names that it has bound so far.
  const byName = new Map(defines.map((at) => [program.text(at), program.operand(at, 1)]));
  made.lookUp = (name): Value | undefined =>
    byName.has(name) ? identities.valueOf(byName.get(name) ?? NONE, frame) : undefined;
  return made;
}

function member(m: Machine, frame: Frame, node: number): Value {
  const { program, identities } = m;
  const holder = program.operand(node, 0);
  const position = program.resultPosition(node);
  if (program.packageNames.has(program.origin(holder))) m.loadPackage(program.origin(holder));
  const base = identities.valueOf(holder, frame);
  const value =
    position === 0
      ? m.member(base, program.text(node))
      : (frame.later?.get(holder)?.[position - 1] ??
        m.host.laterResult?.(base, holder, position) ??
        m.make('unknown'));
  return value.is === 'unknown' ? identities.identify(node, value) : value;
}

/** `base.name = value`, or a field that something is born with. */
function store(m: Machine, frame: Frame, node: number): undefined {
  const { program, r } = m;
  const isDefine = program.op(node) === Op.Define;
  const holder = program.operand(node, 0);
  if (r.language.isTyped && program.is(holder, Op.Member, 'prototype')) return;
  if (!isDefine && program.packageNames.has(program.origin(holder)))
    m.loadPackage(program.origin(holder));
  const base = operand(m, frame, node, 0);
  const given = operand(m, frame, node, 1);
  if (isDefine && program.flag(node) === Flag.Positional && isThing(base))
    return void base.items?.push(given);
  const value = (given === NULL && !isDefine && fieldDefault(m, node, base)) || given;
  m.store(base, program.text(node), value, isDefine || undefined);
}

function global(m: Machine, node: number): Value {
  const name = m.program.text(node);
  if (name !== '__dirname' && name !== '__filename' && name !== '__file__')
    return m.modules.autoImported(name, node) ?? m.member(m.libraries.module(''), name);
  const path = `/${m.program.moduleOf(node).path}`;
  return scalar(name === '__dirname' ? posix.dirname(path) : path);
}

function runImport(m: Machine, node: number): undefined {
  const { program } = m;
  const target = program.importTarget(node);
  m.identities.defers(node);
  if (target === NONE || target === program.operand(node, 0) || !m.setUp.isEager(target)) return;
  // An import of types alone would close a cycle that is never run.
  if (m.r.language.hasPythonObjects || m.r.uses.count(node) === 0) m.load(target);
}

function annotate(m: Machine, frame: Frame, node: number): Value | undefined {
  const target = m.program.operand(node, 0);
  if (m.r.language.isTyped) {
    const made = m.program.flag(node) === Flag.Makes ? frame.get(target) : undefined;
    return made && void makeAs(m, made, operand(m, frame, node, 1));
  }
  if (m.epoch === 0 || !frame.unfilled?.includes(target)) return undefined;
  // In TypeScript only a decorator says what a framework passes.
  if (!m.r.language.hasPythonObjects && !m.program.isCall(m.program.operand(node, 1))) return;
  const value = m.host.annotated?.(operand(m, frame, node, 1), target);
  if (value && value !== NEVER) frame.set(target, value);
  return value === NEVER ? value : undefined;
}

function variable(m: Machine, frame: Frame, node: number): Value | undefined {
  const { program } = m;
  const value = m.identities.choose(node, frame);
  if (value && m.r.language.isTyped && program.owner(frame.fn) === NONE) {
    if (program.flag(node) === Flag.Varies) return asDefault(value);
    if (value.is === 'scalar') return { ...value, label: program.text(node) };
  }
  return value?.is === 'either' ? narrowed(m, frame, node, value) : value;
}

function named({ host }: Machine, node: number, value: Value | undefined): Value | undefined {
  return value && value !== NEVER && host.named ? host.named(node, value) : value;
}

function isField({ program, r }: Machine, node: number): boolean {
  return r.uses.of(node).some((at) => program.op(at) === Op.Define || program.op(at) === Op.Store);
}

/** The value of one node, if it has one. `NEVER` ends the way that leads to it. */
export function step(m: Machine, frame: Frame, node: number, op: Op): Value | undefined {
  const { program, identities } = m;
  switch (op) {
    case Op.Read:
      return identities.defers(node) ? undefined : named(m, node, variable(m, frame, node));
    case Op.Member:
      return identities.defers(node) ? undefined : named(m, node, member(m, frame, node));
    case Op.Call:
    case Op.New:
      return named(m, node, call(m, frame, node));
    case Op.String:
      return scalar(program.text(node));
    case Op.Number:
      return scalar(Number(program.text(node)));
    case Op.Literal:
      if (program.text(node) !== 'null') return program.text(node) === 'true' ? TRUE : FALSE;
      // A field that is only declared is filled by someone else.
      return program.isAnnotated(node) && (m.epoch === 0 || isField(m, node))
        ? identities.identify(node, m.make('unknown'))
        : NULL;
    case Op.Unknown:
      return frame.catches(node - 1) ? caughtError(m) : undefined;
    case Op.Regex:
      return m.make('object', '', node);
    case Op.Function: {
      const made = m.make('function', program.text(node), node);
      const isInTurn = m.epoch === 0 && frame.loops.length > 0;
      if (isInTurn) m.spend(frame.nodes.length >> 5);
      made.scope = isInTurn ? frame.snapshot() : frame;
      return identities.remember(node, made);
    }
    case Op.Object:
      return m.r.language.isTyped ? makeTyped(m, frame, node) : object(m, frame, node);
    case Op.Array: {
      if (program.flag(node) === Flag.StandIn) return undefined;
      const written = program.operands(node).filter((at) => at < node);
      const list = listOf(m, frame, written);
      list.node = node;
      return identities.remember(node, list);
    }
    case Op.Spread:
      return frame.loops.length > 0 ? void gather(m, frame, node) : undefined;
    case Op.Global:
      return global(m, node);
    case Op.Import:
      return runImport(m, node);
    case Op.Index:
      return element(m, frame, node, operand(m, frame, node, 0));
    case Op.Key:
      return nextKey(m, frame, operand(m, frame, node, 0));
    case Op.Store:
    case Op.Define:
      return store(m, frame, node);
    case Op.StoreIndex: {
      const base = operand(m, frame, node, 0);
      const name = stringOf(operand(m, frame, node, 2));
      if (name !== undefined) m.store(base, name, operand(m, frame, node, 1));
      else if (isThing(base) && base.epoch === m.epoch) base.isPartial = true;
      return undefined;
    }
    case Op.Copy:
      return void copyFields(m, operand(m, frame, node, 0), operand(m, frame, node, 1));
    case Op.Inherit: {
      const heir = operand(m, frame, node, 0);
      if (isThing(heir)) heir.inherit(optionsOf(operand(m, frame, node, 1)).filter(isThing));
      return undefined;
    }
    case Op.Concat:
      return concatenate(
        m,
        program.operands(node).map((at) => identities.valueOf(at, frame)),
      );
    case Op.Operator: {
      const second = program.operand(node, 1);
      const isReached =
        second !== NONE && (!frame.owns(second) || frame.reachOf(second) > Reach.Dead);
      const left = operand(m, frame, node, 0);
      const right = isReached ? identities.valueOf(second, frame) : undefined;
      return m.host.operated?.(node, left, right ?? NULL) ?? operate(m, node, left, right);
    }
    case Op.Annotate:
      return annotate(m, frame, node);
    case Op.Return: {
      const value = operand(m, frame, node, 0);
      const later =
        program.arity(node) > 1 ? listOf(m, frame, program.operands(node, 1)).items : undefined;
      frame.results.push({ value, later, reach: frame.reachOf(node) });
      m.host.exited?.(value);
      return NEVER;
    }
    case Op.Throw:
      return m.raise(operand(m, frame, node, 0));
    default:
      return undefined;
  }
}
