import { posix } from 'node:path';
import { Branch, Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { decorate } from './decorators.js';
import { Reach, type Frame } from './frame.js';
import { NEVER, type Machine } from './machine.js';
import { concatenate, operate, truthOf } from './operators.js';
import {
  NULL,
  either,
  isLacking,
  isOpaque,
  isThing,
  markOf,
  optionsOf,
  scalar,
  stringOf,
  unknown,
} from './values.js';
import type { Thing, Value } from './values.js';

const LITERALS: Readonly<Record<string, Value>> = { true: scalar(true), false: scalar(false) };

/** Runs the nodes of a frame in order, leaving out those whose guards cannot hold. */
export function runFrame(m: Machine, frame: Frame): void {
  const { program } = m;
  m.spend(frame.nodes.length >> 4);
  for (; frame.at < frame.nodes.length && !frame.hasEnded; frame.at++) {
    const { node } = frame;
    const op = program.op(node);
    if (op === Op.Guard || op === Op.Either) decide(m, frame, node);
    else if (op === Op.Region) region(m, frame, node);
    else if (frame.reachOf(node) === Reach.Dead) {
      if (frame.loops.length > 0) frame.set(node, undefined);
    } else {
      m.spend(1);
      const value = m.libraries.standIn(node, m.epoch) ?? step(m, frame, node, op);
      if (value === NEVER) frame.leave();
      else if (value) frame.set(node, value);
    }
  }
}

function decide(m: Machine, frame: Frame, guard: number): void {
  const { program } = m;
  if (frame.reachOf(guard) === Reach.Dead) return frame.decide(guard, Reach.Dead);
  if (program.op(guard) === Op.Either)
    return frame.decide(
      guard,
      Math.max(...program.operands(guard).map((at) => frame.reachUnder(at))),
    );
  if (program.flag(guard) === Branch.Completed) return frame.decide(guard, Reach.Sure);
  const test = m.identities.valueOf(program.operand(guard, 0), frame);
  const truth = truthOf(m, test);
  const isSetting = markOf(test) === 'setting';
  let reach: number = truth === undefined ? Reach.Maybe : Reach.Sure;
  if (truth === (program.flag(guard) === Branch.False))
    reach = isSetting ? Reach.Unlikely : Reach.Dead;
  m.host.branched?.(guard, test, reach);
  frame.decide(guard, reach, isSetting);
}

function region(m: Machine, frame: Frame, node: number): void {
  const { program } = m;
  const [opening, ...guards] = program.operands(node);
  if (program.text(node) === 'catch') {
    frame.catching += opening === undefined ? 1 : -1;
  } else if (opening === undefined) {
    frame.loops.push({ opening: node, turn: 0, count: undefined });
  } else {
    const loop = frame.loops.at(-1);
    const goesOn = guards.some((guard) => frame.reachUnder(guard) > Reach.Dead);
    if (loop && goesOn && ++loop.turn < (loop.count ?? 0))
      frame.at = m.r.bodies.position(loop.opening);
    else frame.loops.pop();
  }
}

/** The item of this turn, in the innermost loop. */
function turnOf(m: Machine, frame: Frame, items: readonly Value[], isPartial: boolean): Value {
  const loop = frame.loops.at(-1);
  if (!loop) return items.length > 0 && !isPartial ? either(items) : unknown();
  if (items.length === 0 && isPartial) return unknown();
  // A list that may hold more takes one further turn for those.
  loop.count = items.length + Number(isPartial);
  if (loop.count === 0) frame.skipRegion(loop.opening);
  return items[loop.turn] ?? unknown();
}

function keysOf(base: Value): [keys: Value[], isPartial: boolean] {
  if (base.is !== 'object') return [[], !isLacking(base)];
  return [[...(base.fields?.keys() ?? [])].map((key) => scalar(key)), base.isPartial];
}

function element(m: Machine, frame: Frame, node: number, base: Value): Value {
  const { program } = m;
  const list = optionsOf(base).some(({ is }) => is === 'list')
    ? m.list([{ spread: base }])
    : undefined;
  if (program.arity(node) === 1) {
    if (isOpaque(base) && base.mark) return unknown(base.mark);
    return list?.items
      ? turnOf(m, frame, list.items, list.isPartial)
      : turnOf(m, frame, ...keysOf(base));
  }
  const key = m.identities.valueOf(program.operand(node, 1), frame);
  if (isLacking(key)) return key;
  const names = optionsOf(key).map((one) =>
    one.is === 'scalar' && typeof one.value === 'number' ? `${one.value}` : stringOf(one),
  );
  if (!names.includes(undefined)) return either(names.map((name) => m.member(base, name ?? '')));
  if (isLacking(base)) return base;
  // `routes[i]` in a loop that counts.
  const isCounted =
    frame.loops.length > 0 &&
    program.origin(program.operand(node, 1)) > (frame.loops.at(-1)?.opening ?? NONE);
  return list?.items?.length && isCounted
    ? turnOf(m, frame, list.items, list.isPartial)
    : unknown(base.mark);
}

function valuesOf(m: Machine, frame: Frame, nodes: readonly number[]): Thing {
  const { program, identities } = m;
  return m.list(
    nodes.map((at) =>
      program.op(at) === Op.Spread
        ? { spread: identities.valueOf(program.operand(at, 0), frame) }
        : identities.valueOf(at, frame),
    ),
  );
}

export function copyFields(m: Machine, target: Value, source: Value): void {
  for (const from of optionsOf(source)) {
    if (!isThing(from)) continue;
    for (const [name, value] of isOpaque(from) ? [] : (from.fields ?? []))
      m.store(target, name, value, source === from);
    m.spend(from.fields?.size ?? 0);
    if (!isThing(target) || target.epoch !== m.epoch) continue;
    if (from.lookUp) target.parents = [...target.parents, from];
    else target.isPartial ||= from.isPartial || isOpaque(from);
  }
}

function call(m: Machine, frame: Frame, node: number): Value | undefined {
  const { program, identities } = m;
  const [written = NONE, receiver = NONE] = program.operands(node);
  const flag = program.op(node) === Op.Call ? program.flag(node) : 0;
  if (flag & Flag.Decorates) return decorate(m, frame, node);
  let callee = identities.valueOf(written, frame);
  if (flag & Flag.Accessor)
    return Object.assign(m.make('getter'), {
      wraps: program.arity(node) === 2 && isThing(callee) ? callee : undefined,
    });
  const [target, other] =
    callee.is === 'unknown' && !callee.mark ? m.r.calls.targets.get(node) : [];
  if (target && !other) callee = identities.thingOf(target.fn) ?? callee;
  const { items = [], isPartial } = valuesOf(m, frame, program.arguments(node));
  const keywords = identities.find(program.keywords(node), frame);
  // `module.Class()` makes an instance; `Parent.__init__(self)` is given one.
  const isMade =
    isThing(callee) &&
    program.flag(callee.node) & Flag.Constructor &&
    callee.is === 'function' &&
    receiver === program.operand(written, 0);
  const self = receiver === NONE || isMade ? undefined : identities.valueOf(receiver, frame);
  const more = {
    site: node,
    self,
    keywords: isThing(keywords) ? keywords : undefined,
    isPartial,
    isNew: program.op(node) === Op.New,
  };
  const result = m.apply(callee, items, more);
  return result.is === 'unknown' && result !== NEVER ? identities.identify(node, result) : result;
}

function object(m: Machine, frame: Frame, node: number): Thing {
  const { program, identities } = m;
  const made = identities.remember(node, Object.assign(m.make('object'), { node }));
  const defines = program.operands(node).filter((at) => program.op(at) === Op.Define);
  for (const at of defines)
    if (at < node) made.set(program.text(at), identities.valueOf(program.operand(at, 1), frame));
  if (program.owner(frame.fn) !== NONE || program.moduleOf(node).exports !== node) return made;
  // A module that is imported in a cycle shows the names that it has bound so far.
  const byName = new Map(defines.map((at) => [program.text(at), program.operand(at, 1)]));
  made.lookUp = (name): Value | undefined =>
    byName.has(name) ? identities.valueOf(byName.get(name) ?? NONE, frame) : undefined;
  return made;
}

function global(m: Machine, node: number): Value {
  const name = m.program.text(node);
  const path = (): string => `/${m.program.moduleOf(node).path}`;
  if (name === '__dirname') return scalar(posix.dirname(path()));
  if (name === '__filename' || name === '__file__') return scalar(path());
  return m.member(m.libraries.module(''), name);
}

function step(m: Machine, frame: Frame, node: number, op: Op): Value | undefined {
  const { program, identities } = m;
  const operand = (at: number): Value => identities.valueOf(program.operand(node, at), frame);
  switch (op) {
    case Op.String:
      return scalar(program.text(node));
    case Op.Number:
      return scalar(Number(program.text(node)));
    case Op.Literal:
      // A field that is only declared is filled by someone else.
      return (
        LITERALS[program.text(node)] ??
        (program.isAnnotated(node) ? identities.identify(node, m.make('unknown')) : NULL)
      );
    case Op.Regex:
      return Object.assign(m.make('object'), { node });
    case Op.Function:
      return identities.remember(
        node,
        Object.assign(m.make('function'), { node, scope: frame, label: program.text(node) }),
      );
    case Op.Object:
      return object(m, frame, node);
    case Op.Array: {
      const list = valuesOf(
        m,
        frame,
        program.operands(node).filter((at) => at < node),
      );
      return identities.remember(node, Object.assign(list, { node }));
    }
    case Op.Spread: {
      // The items of a comprehension are added to its list as they are made.
      const opening = frame.loops.find(
        (loop) => program.start(loop.opening) <= program.start(node),
      )?.opening;
      const made =
        opening === undefined
          ? undefined
          : frame.nodes.findLast(
              (at) => at < node && program.op(at) === Op.Array && program.operand(at, 0) === node,
            );
      const list = made === undefined ? undefined : frame.get(made);
      if (isThing(list)) list.items?.push(...(m.list([{ spread: operand(0) }]).items ?? []));
      if (
        isThing(list) &&
        (frame.loops.at(-1)?.count === undefined ||
          frame.reachOf(node) < frame.reachOf(made ?? NONE))
      )
        list.isPartial = true;
      return undefined;
    }
    case Op.Global:
      return global(m, node);
    case Op.Import: {
      const target = program.importTarget(node);
      identities.defers(node);
      // An import of types alone would close a cycle that is never run.
      const isRun = m.r.language.hasPythonObjects || m.r.uses.of(node).length === 0;
      if (isRun && target !== NONE && target !== program.operand(node, 0) && m.isEager(target))
        m.load(target);
      return undefined;
    }
    case Op.Read:
      return identities.defers(node) ? undefined : identities.choose(node, frame);
    case Op.Member: {
      if (identities.defers(node)) return undefined;
      const value = m.member(operand(0), program.text(node));
      return value.is === 'unknown' ? identities.identify(node, value) : value;
    }
    case Op.Index:
      return element(m, frame, node, operand(0));
    case Op.Key:
      return turnOf(m, frame, ...keysOf(operand(0)));
    case Op.Store:
    case Op.Define:
      return void m.store(
        operand(0),
        program.text(node),
        operand(1),
        op === Op.Define || undefined,
      );
    case Op.StoreIndex: {
      const [base, name] = [operand(0), stringOf(operand(2))];
      if (name !== undefined) m.store(base, name, operand(1));
      else if (isThing(base) && base.epoch === m.epoch) base.isPartial = true;
      return undefined;
    }
    case Op.Copy:
      return void copyFields(m, operand(0), operand(1));
    case Op.Inherit: {
      const heir = operand(0);
      if (isThing(heir)) heir.parents = [...heir.parents, ...optionsOf(operand(1)).filter(isThing)];
      return undefined;
    }
    case Op.Call:
    case Op.New:
      return call(m, frame, node);
    case Op.Concat:
      return concatenate(
        m,
        program.operands(node).map((_, at) => operand(at)),
      );
    case Op.Operator: {
      const second = program.operand(node, 1);
      const isReached =
        second !== NONE && (!frame.owns(second) || frame.reachOf(second) > Reach.Dead);
      return operate(m, node, operand(0), isReached ? operand(1) : undefined);
    }
    case Op.Annotate: {
      const target = program.operand(node, 0);
      const isOpen =
        program.op(target) === Op.Parameter &&
        (frame.get(target) === undefined || frame.get(target)?.mark === 'input');
      const value = isOpen ? m.host.annotated?.(operand(1), target) : undefined;
      if (value && value !== NEVER) frame.set(target, value);
      return value === NEVER ? value : undefined;
    }
    case Op.Return:
    case Op.Throw: {
      const value = operand(0);
      if (op === Op.Return) frame.results.push({ value, reach: frame.reachOf(node) });
      m.host.exited?.(value, op === Op.Throw);
      return NEVER;
    }
    default:
      return undefined;
  }
}
