import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Frame } from './frame.js';
import type { Machine } from './machine.js';
import { NULL, isThing, optionsOf, type Thing, type Value } from './values.js';

// Values in a language whose types are declared. A type's members are read off its declarations,
// in whichever files of its package they stand.

const MAX_NAMESAKES = 20;
const FILLS =
  /Decode|Unmarshal|Bind|Parse|Scan|First|Last|Take|Find|Get|Select|Query|Read|Load|Copy|Claims|Verif|Valid|^(?:One|All|Model|Do|Exec|ID|Into)$/;

/** The prototype of a named type answers for its methods. */
export function methodOf(m: Machine, type: number, name: string): Value | undefined {
  const { program, r } = m;
  const define = r.types.members().get(program.operand(type, 0))?.get(program.intern(name));
  const fn = program.operand(define ?? NONE, 1);
  return program.op(fn) === Op.Function ? m.identities.thingOf(fn) : undefined;
}

/** A function takes on a named type without a conversion. Its method is the only other one of that name. */
export function methodOfFunction(
  { program, r, identities, frame }: Machine,
  name: number,
): Thing | undefined {
  const isOfNamed = (define: number): boolean => {
    const holder = program.operand(define, 0);
    const types = program.is(holder, Op.Member, 'prototype')
      ? r.heap.functionsAt(program.operand(holder, 0))
      : [];
    return types.some((type) => program.flag(type) === Flag.Defined);
  };
  const all = program.named(Op.Define, name).slice(0, MAX_NAMESAKES).filter(isOfNamed);
  const [only = NONE, other] = all
    .map((define) => program.operand(define, 1))
    .filter((fn) => fn !== frame?.fn && fn !== program.owner(frame?.fn ?? NONE));
  return only === NONE || other !== undefined ? undefined : identities.thingOf(only);
}

/** A value of which only the type is known. */
export function ofType(m: Machine, type: number): Thing | undefined {
  const fn = m.identities.thingOf(m.program.owner(type));
  return fn && m.make('unknown', fn.label, type).inherit([m.prototypeOf(fn)]);
}

/** The value of an `Object` node: a literal, a zero value, or nothing for what no run makes. */
export function makeTyped(m: Machine, frame: Frame, node: number): Value | undefined {
  const { program, r, identities } = m;
  const flag = program.flag(node);
  if (flag === Flag.StandIn || flag === Flag.Cell) return undefined;
  const type = r.types.typeOf(node);
  if (flag === Flag.Zero && type === NONE) return identities.identify(node, m.make('unknown'));
  if (flag === Flag.Zero && program.flag(program.owner(type)) !== Flag.Structure) return NULL;
  const isList = r.uses
    .of(node)
    .some((at) => program.op(at) === Op.Define && program.flag(at) === Flag.Positional);
  const made = isList ? m.list([]) : m.make('object', program.text(program.owner(type)));
  made.node = node;
  // Code that has not been run may have filled a variable of the package.
  if (program.owner(frame.fn) === NONE && flag === Flag.Zero) made.partial();
  return identities.remember(node, made);
}

/** Gives an object what its type has. */
export function makeAs(m: Machine, object: Value | undefined, type: Value): void {
  const prototype = isThing(object) && object.is !== 'library' && m.member(type, 'prototype');
  if (isThing(object) && prototype && isThing(prototype)) object.inherit([prototype]);
}

/** A value keeps its identity when it is converted, but a function gains the type's methods. */
export function converted(m: Machine, type: Thing, value: Value = NULL): Value {
  if (value.is !== 'function' || value.native) return value;
  const named = value.boundTo(value.self ?? NULL);
  named.self = value.self;
  return named.inherit([m.prototypeOf(type)]);
}

/** The `Define` that declares a field of the thing's type, or `NONE`. */
function declarationOf({ program, r }: Machine, { node }: Thing, name: string): number {
  const type = r.types.typeOf(node);
  return type === NONE ? NONE : r.types.field(type, program.intern(name));
}

/** A declared field to which nothing that has run has written. */
export function unsetField(m: Machine, base: Thing, name: string): Value | undefined {
  const { program } = m;
  const declared = program.operand(declarationOf(m, base, name), 1);
  if (declared === NONE) return undefined;
  // It may be a struct, or a pointer that a container fills.
  const isNamed = program.op(declared) === Op.Object;
  return isNamed || base.isPartial || base.is !== 'object' ? m.make('unknown', name) : NULL;
}

/** What is put in an embedded field lends its members to the holder. */
export function embed(m: Machine, base: Thing, name: string, value: Value): void {
  if (m.program.flag(declarationOf(m, base, name)) === Flag.Embedded)
    base.inherit(optionsOf(value).filter(isThing));
}

/** What the code writes is only a default, where a flag, the linker or a file of settings can change it. */
export function asDefault(value: Value): Value {
  return value.is === 'scalar' && !value.mark ? { ...value, mark: 'setting' } : value;
}

/** Whether the name of a function that is not run says that it writes into what it is given. */
export function fills({ label }: Thing): boolean {
  return FILLS.test(label);
}

/** A library may fill an object that it is given, as a reader of settings does. */
export function mayBeFilled(m: Machine, value: Value): void {
  if (value.is !== 'object' || value.epoch !== m.epoch || value.isPartial) return;
  value.isPartial = true;
  m.spend(value.fields?.size ?? 0);
  for (const [name, field] of m.epoch === 0 ? (value.fields ?? []) : []) {
    value.set(name, asDefault(field));
    mayBeFilled(m, field);
  }
}
