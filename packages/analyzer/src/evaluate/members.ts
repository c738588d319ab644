import { builtInMember } from './built-ins.js';
import { Reach } from './frame.js';
import { goConstant } from './go-library.js';
import type { Machine } from './machine.js';
import { holdsSettings, setting } from './settings.js';
import { embed, unsetField } from './typed-values.js';
import {
  NEVER,
  NULL,
  either,
  isLacking,
  isNull,
  isOfCaller,
  isOpaque,
  isThing,
  layersOf,
  lineOf,
  optionsOf,
  unknown,
  type Thing,
  type Value,
} from './values.js';

/** What a cookie holds for a caller who is still signing in. */
const BEFORE_SIGN_IN = /challenge|nonce|[cx]srf|captcha|^code_?verifier$/i;

export function readMember(m: Machine, base: Value, name: string): Value {
  if (base.is === 'either') {
    const present = base.options.filter((one) => !isNull(one) || isLacking(one));
    const found = present.map((one) => readMember(m, one, name));
    // However else the caller may have been found, it has no more rights for that.
    const lacked = found.find((one) => isLacking(one) && one.mark === 'privilege');
    const isOfOne =
      present.some(isOfCaller) && found.every((one) => isOpaque(one) || isLacking(one));
    return lacked && isOfOne ? lacked : either(found);
  }
  // A URL is tried as its path alone.
  if (base.mark === 'route' && (name === 'path' || name === 'pathname' || name === 'href'))
    return base;
  if (base.mark === 'credential' && BEFORE_SIGN_IN.test(name)) return unknown('input', name);
  if (base.is === 'scalar')
    return builtInMember(m, base, name) ?? (base.value === null ? base : unknown());
  const isHandedOn = m.r.language.isTyped && base.epoch > 0 && base.is === 'object';
  const answer = (base.library ?? isHandedOn) && m.host.member?.(base, name);
  if (answer) return answer;
  if (name === 'prototype' && base.is === 'function') return m.prototypeOf(base);
  const own = base.fields?.get(name) ?? base.lookUp?.(name);
  if (own && !(own.is === 'library' && isSettings(m, base))) return read(m, base, base, own);
  for (const holder of base.parents.length === 0 ? [] : lineOf(base)) {
    const value = holder === base ? undefined : (holder.fields?.get(name) ?? holder.lookUp?.(name));
    // What was once read off a library's class is no field of its own.
    if (value && (!isOpaque(holder) || !isOpaque(value) || isOfCaller(holder)))
      return read(m, base, holder, value);
  }
  const unset = m.r.language.isTyped ? unsetField(m, base, name) : undefined;
  if (unset && isOpaque(unset) && isSettings(m, base)) return setting(name, base.label);
  if (isThing(unset)) unset.mark = base.mark;
  return unset ?? builtInMember(m, base, name) ?? unwritten(m, base, name);
}

function isSettings(m: Machine, base: Thing): boolean {
  return (
    m.epoch !== 0 && (base.mark === 'setting' || (base.epoch === 0 && holdsSettings(base.label)))
  );
}

/** A member that no code which has run defines. */
function unwritten(m: Machine, base: Thing, name: string): Value {
  const line = base.parents.length === 0 ? [base] : lineOf(base);
  const opaque =
    line.find(({ library }) => library) ??
    line.find((holder) => holder.isPartial || isOpaque(holder));
  if (!opaque || (name === 'default' && !base.library)) return NULL;
  if (isSettings(m, base)) return setting(name, base.label);
  let value: Thing;
  if (opaque.library) {
    value = m.libraries.member(opaque, opaque.library, name);
    const constant = m.r.language.isTyped && value.library && goConstant(value.library);
    if (constant) return constant;
    if (opaque !== base && base.is === 'object') value.self = base;
  } else {
    value = m.make('unknown', name);
  }
  if (value !== opaque) value.mark = base.mark;
  if (isOpaque(base) && (base.epoch === m.epoch || base.library)) base.set(name, value);
  return value;
}

function read(m: Machine, base: Thing, holder: Thing, value: Value): Value {
  if (value.is === 'getter') {
    const result = m.apply(value.wraps ?? NULL, [], { self: base });
    return result === NEVER ? unknown() : result;
  }
  const isMethod =
    value.is === 'function' &&
    holder !== base &&
    (m.r.language.hasPythonObjects || m.r.language.isTyped) &&
    !base.fields?.has('constructor') &&
    !value.self &&
    !value.fields?.has('prototype');
  return isMethod ? value.boundTo(base) : value;
}

export function storeMember(
  m: Machine,
  base: Value,
  name: string,
  value: Value,
  isSure: boolean,
): void {
  if (base.is === 'either')
    for (const one of base.options) storeMember(m, one, name, value, isSure);
  if (!isThing(base)) return;
  m.host.stored?.(base, name, value);
  if (m.epoch !== 0 && base.epoch !== m.epoch) return;
  if (m.r.language.isTyped) embed(m, base, name, value);
  if (isThing(value) && value.label === '' && value !== NEVER) value.label = name;
  if (m.epoch === 0 && base.is === 'object')
    for (const one of optionsOf(value)) if (one.is === 'function' && one.wraps) one.heldAs ??= name;
  const old = isSure || name === 'exports' ? undefined : base.fields?.get(name);
  // A flag that a request may or may not have raised.
  const isRaised =
    m.r.language.isTyped && m.epoch !== 0 && value.is === 'scalar' && value.value === true;
  if (isRaised && !isSure && isNull(old)) {
    if (m.reach > Reach.Unlikely) base.set(name, either([old ?? NULL, value]));
  } else if (old === undefined || isNull(old) || old.is === 'unknown') base.set(name, value);
  else if (m.reach > Reach.Unlikely && !(isThing(value) && layersOf(value).includes(old as Thing)))
    base.set(name, either([old, value]));
}
