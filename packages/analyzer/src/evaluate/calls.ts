import { Flag, Op } from '@bug-hunter/code-index/internal';
import { Frame, Reach } from './frame.js';
import { callGlobal } from './globals.js';
import { callGoLibrary } from './go-library.js';
import type { Machine } from './machine.js';
import { converted, fills, mayBeFilled } from './typed-values.js';
import {
  NEVER,
  NULL,
  either,
  isNull,
  isOfCaller,
  unknown,
  type Call,
  type Value,
} from './values.js';
import { noteWrapper } from './wrappers.js';

const MAX_RECURSION = 6;

type Exit = Frame['results'][number];

export function callThing(m: Machine, call: Call): Value {
  const { callee } = call;
  const method =
    callee.is === 'object' && m.r.language.hasPythonObjects
      ? m.member(callee, '__call__')
      : undefined;
  if (method?.is === 'function') return m.apply(method, call.values, { ...call, self: callee });
  const { isTyped } = m.r.language;
  if (isTyped && callee.is === 'function' && m.r.types.isType(callee.node))
    return converted(m, callee, call.values[0]);
  const answer =
    callee.native?.(call) ??
    m.host.call(call) ??
    (callee.library && (isTyped ? callGoLibrary : callGlobal)(m, call, callee.library));
  if (answer) return answer;
  if (isTyped && callee.is !== 'function' && (m.epoch === 0 || fills(callee)))
    for (const value of call.values) mayBeFilled(m, value);
  const result =
    callee.is === 'function' && !callee.native ? invoke(m, call) : m.host.skipped(call);
  if (result.is === 'either') for (const one of result.options) noteWrapper(m, call, one);
  else noteWrapper(m, call, result);
  return result;
}

function invoke(m: Machine, call: Call): Value {
  const { program, host, running, throws } = m;
  const { callee } = call;
  const fn = callee.node;
  const isClass = (program.flag(fn) & Flag.Constructor) !== 0;
  const instance = call.isNew || (isClass && !call.self) ? m.instanceOf(callee) : undefined;
  if (instance) m.identities.remember(program.operand(fn, 0), instance);
  const nesting = running[fn] ?? MAX_RECURSION;
  const allowance = nesting < MAX_RECURSION ? host.allowance(call) : 0;
  const frame =
    allowance > 0 ? new Frame(program, m.r.bodies, fn, callee.scope, m.frame) : undefined;
  let isDone: boolean | undefined;
  if (frame) {
    bind(m, frame, call, instance ?? callee.self ?? call.self);
    if (m.epoch === 0) m.frames.set(fn, frame);
    running[fn] = nesting + 1;
    try {
      isDone = m.within(allowance, () => m.run(frame));
    } finally {
      running[fn] = nesting;
      // What was cut short can be started again, with steps of its own.
      if (!isDone && m.epoch === 0 && m.r.language.isTyped) m.frames.delete(fn);
    }
  }
  if (!frame || !isDone) {
    if (frame) host.overran(call, allowance);
    m.later = undefined;
    for (const value of [instance, ...call.values])
      if (value?.is === 'object' && value.epoch === m.epoch) value.isPartial = true;
    const result = host.skipped(call);
    return instance ?? result;
  }
  const isEmpty = isClass && program.returns(fn).length === 0;
  // A loop whose end could not be seen is no refusal.
  const lost = m.throws === throws ? unknown() : undefined;
  const result = instance ?? resultOf(m, frame) ?? (isEmpty ? NULL : lost);
  return host.returned ? (host.returned(call, frame, result) ?? NEVER) : (result ?? unknown());
}

function resultOf(m: Machine, { results }: Frame): Value | undefined {
  m.later = results[0]?.later;
  if (results.length <= 1) return results[0]?.value;
  const preferring = (all: Frame['results'], isWanted: (one: Exit) => boolean): Frame['results'] =>
    all.some(isWanted) ? all.filter(isWanted) : all;
  // An application that has failed to set itself up serves nothing, whatever its defaults are.
  const succeeds = ({ value, later }: Exit): boolean =>
    later ? isNull(later.at(-1)) : !m.libraries.isA(value, 'Error');
  const exits = preferring(
    m.epoch === 0 && m.r.language.returnsErrors ? preferring(results, succeeds) : results,
    ({ reach }) => reach > Reach.Unlikely,
  );
  m.later &&= m.later.map((_, at) => either(exits.map(({ later }) => later?.[at] ?? NULL)));
  return either(exits.map(({ value }) => value));
}

function bind(m: Machine, frame: Frame, call: Call, self: Value | undefined): void {
  const { program } = m;
  const { values, keywords, isPartial = false } = call;
  const { fn } = frame;
  const isOpen = isPartial || keywords?.isPartial === true;
  const receiver = program.operand(fn, 0);
  // A method of a declared type can be called on nothing.
  if (m.r.language.isTyped ? self : !isNull(self)) frame.set(receiver, self);
  else if (m.r.language.isTyped && m.r.uses.count(receiver) > 1)
    frame.set(receiver, m.identities.valueOf(receiver, frame));
  const all = program.operand(fn, 1);
  if (m.r.uses.count(all) > 1) frame.set(all, m.list(values).partial(isPartial));
  const named = keywords?.fields && new Map(keywords.fields);
  // `Payload(**claims)`.
  const claims = keywords?.parents.find(isOfCaller);
  for (let at = 2, position = 0; at < program.arity(fn); at++) {
    const parameter = program.operand(fn, at);
    if (program.op(parameter) === Op.Rest) {
      frame.set(parameter, m.list(values.slice(position)).partial(isPartial));
      position = values.length;
    } else if (program.flag(parameter) === Flag.Keywords) {
      const rest = m.make('object').partial(keywords?.isPartial ?? isPartial);
      rest.fields = named;
      frame.set(parameter, rest);
    } else {
      const name = program.text(parameter);
      const value =
        position < values.length
          ? values[position++]
          : (named?.get(name) ?? (claims && m.member(claims, name)));
      named?.delete(name);
      if (!value && isOpen) (frame.unfilled ??= []).push(parameter);
      const open = (): Value | undefined =>
        m.host.parameter?.(parameter) ??
        (m.r.language.isTyped ? m.identities.valueOf(parameter, frame) : undefined);
      frame.set(parameter, value ?? (isOpen ? open() : NULL));
    }
  }
}
