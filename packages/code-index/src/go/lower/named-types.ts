import { Flag, Form, NONE, Op } from '../../ir/module-ir.js';
import { textOf } from '../strings.js';
import { lastName, unwrap, type Syntax } from '../syntax.js';
import { inFunction, parametersOf } from './functions.js';
import type { Lowering } from './lowering.js';
import {
  containerFlag,
  isScalarType,
  lowerType,
  makeObject,
  standIn,
  withTypeParameters,
} from './types.js';

const KINDS: Readonly<Record<string, number>> = {
  struct_type: Flag.Structure,
  interface_type: Flag.Interface,
};

export function lowerTypeSpec(cx: Lowering, spec: Syntax): void {
  const [name, type] = [spec.field('name'), spec.field('type')];
  if (!name || !type) return;
  withTypeParameters(cx, spec, () => {
    const aliased = spec.type === 'type_alias' ? lowerType(cx, type) : NONE;
    const isNamed = aliased !== NONE && cx.ir.opOf(aliased) !== Op.Array;
    cx.bind(name, isNamed ? aliased : lowerNamedType(cx, unwrap(type), name.text, spec));
  });
}

/** A type is the function that converts a value to it. Its fields and methods are on `prototype`. */
export function lowerNamedType(
  cx: Lowering,
  type: Syntax,
  name: string,
  whole: Syntax = type,
): number {
  const at = whole.field('name') ?? type;
  const fn = cx.add(Op.Function, whole, [], name || undefined, KINDS[type.type] ?? Flag.Defined);
  inFunction(cx, fn, at, () => {
    const value = cx.add(Op.Parameter, at, undefined, 'value', Number(isScalarType(type)));
    cx.ir.append(fn, value);
    cx.add(Op.Return, at, [cx.add(Op.Read, at, [value, makeObject(cx, fn, at, Flag.StandIn)])]);
  });
  const prototype = cx.member(fn, 'prototype', at);
  if (type.type === 'struct_type')
    for (const field of type.parts[0]?.parts ?? []) lowerField(cx, prototype, field);
  else if (type.type === 'interface_type')
    for (const element of type.parts) lowerRequirement(cx, prototype, element);
  else inherit(cx, prototype, type);
  return fn;
}

function inherit(cx: Lowering, prototype: number, written: Syntax): void {
  const type = lowerType(cx, written);
  if (type === NONE) return;
  const parent = cx.ir.opOf(type) === Op.Array ? type : cx.member(type, 'prototype', written);
  cx.add(Op.Inherit, written, [prototype, parent]);
}

function lowerField(cx: Lowering, prototype: number, field: Syntax): void {
  const [type, tag] = [field.field('type'), field.field('tag')];
  if (!type) return;
  const names = field.fields('name');
  if (names.length === 0) inherit(cx, prototype, type);
  const flag = names.length === 0 ? Flag.Embedded : Number(isScalarType(type));
  for (const name of names.length > 0 ? names : [type]) {
    const held = standIn(cx, type);
    const value =
      held === NONE
        ? cx.add(Op.Unknown, type, undefined, lastName(type), containerFlag(type))
        : held;
    if (tag) cx.add(Op.Annotate, tag, [value, cx.text(textOf(tag), tag)]);
    cx.add(Op.Define, field, [prototype, value], lastName(name), flag);
  }
}

/** A method has an absent operand for each of its parameters, and a present one for `...`. */
function lowerRequirement(cx: Lowering, prototype: number, element: Syntax): void {
  if (element.type !== 'method_elem') return inherit(cx, prototype, element);
  const parameters = parametersOf(element.field('parameters')).map(({ isRest }) =>
    isRest ? cx.add(Op.Unknown, element) : NONE,
  );
  const method = cx.add(Op.Type, element, parameters, element.field('name')?.text, Form.Method);
  cx.add(Op.Declare, element, [prototype, method]);
}
