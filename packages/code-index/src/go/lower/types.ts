import { Flag, Form, NONE, Op } from '../../ir/module-ir.js';
import { unwrap, type Syntax } from '../syntax.js';
import type { Lowering } from './lowering.js';
import { lowerNamedType } from './named-types.js';

export const NUMBER = /^(?:u?int(?:8|16|32|64)?|uintptr|float(?:32|64)|complex(?:64|128))$/;
const BUILT_IN = /^(?:string|byte|rune|bool|error|any|comparable)$/;
/** A value that is made here shows its own type. */
const SELF_EVIDENT: readonly (Op | undefined)[] = [Op.Object, Op.Literal, Op.Function];

/** The type of what a slice, an array, a map or a channel holds. */
export function elementOf(type: Syntax | undefined): Syntax | undefined {
  return type?.field(/^(?:map|channel)_type$/.test(type.type) ? 'value' : 'element');
}

export function containerFlag(type: Syntax | undefined): number {
  const element = elementOf(type && pointee(type));
  return element && element.text !== 'byte' ? Flag.Container : 0;
}

/** The type itself, or the one that it points to. */
export function pointee(type: Syntax): Syntax {
  const inner = /^(?:pointer_type|type_constraint|type_elem)$/.test(type.type) && type.parts[0];
  return inner && type.parts.length === 1 ? pointee(inner) : unwrap(type);
}

/** Whether a value of the type holds numbers or truth values, and no text. */
export function isScalarType(written: Syntax | undefined): boolean {
  const type = written && pointee(written);
  if (type?.type === 'slice_type') return isScalarType(elementOf(type));
  if (type?.type === 'qualified_type')
    return /^(?:time\.(?:Time|Duration)|\w+\.UUID|(?:\w*types|strfmt)\.Date(?:Time)?|timestamppb\.Timestamp)$/.test(
      type.text,
    );
  return type?.type === 'type_identifier' && (NUMBER.test(type.text) || type.text === 'bool');
}

/** The named type, or a list that stands for a container of one. `NONE` when it says nothing. */
export function lowerType(cx: Lowering, written: Syntax | undefined): number {
  const type = written && pointee(written);
  switch (type?.type) {
    case 'identifier':
    case 'type_identifier': {
      const { text } = type;
      const { typeParameters } = cx;
      if (!typeParameters.has(text))
        return NUMBER.test(text) || BUILT_IN.test(text) ? NONE : cx.read(type);
      cx.typeParameters = new Map([...typeParameters].map(([name]) => [name, undefined]));
      const constraint = lowerType(cx, typeParameters.get(text));
      cx.typeParameters = typeParameters;
      return constraint;
    }
    case 'qualified_type':
    case 'selector_expression': {
      const [from, name] = type.parts;
      return from && name ? cx.member(cx.read(from), name.text, type) : NONE;
    }
    case 'generic_type':
      return lowerType(cx, type.field('type'));
    case 'struct_type':
    case 'interface_type':
      return type.descendants().length > 2 ? lowerNamedType(cx, type, '') : NONE;
    default: {
      const element = elementOf(type);
      const held = element ? standIn(cx, element) : NONE;
      return type && held !== NONE ? cx.add(Op.Array, type, [held], undefined, Flag.StandIn) : NONE;
    }
  }
}

/** An object that stands for any value of the type, or `NONE`. */
export function standIn(cx: Lowering, written: Syntax): number {
  const type = lowerType(cx, written);
  if (type === NONE || cx.ir.opOf(type) === Op.Array) return type;
  return makeObject(cx, type, written, Flag.StandIn);
}

export function makeObject(cx: Lowering, type: number, at: Syntax, flag?: number): number {
  const object = cx.add(Op.Object, at, undefined, undefined, flag);
  if (type !== NONE) cx.add(Op.Annotate, at, [object, type], undefined, Flag.Makes);
  return object;
}

/** Says what type a value has, which holds where no flow shows it. */
export function declare(cx: Lowering, value: number, written: Syntax | undefined): void {
  if (written && !SELF_EVIDENT.includes(cx.ir.opOf(cx.origin(value)))) annotate(cx, value, written);
}

/** Says what the generic type of a parameter is applied to, as in `Request[Order]`. */
export function declareArguments(cx: Lowering, value: number, written: Syntax | undefined): void {
  const type = written && pointee(written);
  if (type?.type !== 'generic_type') return;
  const parts = [type, ...type.list('type_arguments')].map((one) => lowerType(cx, one));
  cx.add(Op.Annotate, type, [value, cx.add(Op.Type, type, parts, undefined, Form.Applied)]);
}

function annotate(cx: Lowering, value: number, written: Syntax): number {
  const type = lowerType(cx, written);
  if (type !== NONE) cx.add(Op.Annotate, written, [value, type]);
  return value;
}

/** What a variable of the type holds before anything is assigned to it. */
export function zeroOf(cx: Lowering, written: Syntax | undefined, at: Syntax): number {
  const type = written && unwrap(written);
  if (!type) return cx.add(Op.Unknown, at);
  if (type.type === 'map_type') return annotate(cx, cx.add(Op.Object, at), type);
  if (elementOf(type)) return annotate(cx, cx.add(Op.Array, at), type);
  const name = type.type === 'type_identifier' ? type.text : '';
  if (name === 'string') return cx.text('', at);
  if (name === 'bool') return cx.add(Op.Literal, at, undefined, 'false');
  if (NUMBER.test(name) || name === 'byte' || name === 'rune')
    return cx.add(Op.Number, at, undefined, '0');
  if (/^(?:pointer|function|interface)_type$/.test(type.type) || BUILT_IN.test(name))
    return annotate(cx, cx.none(at), type);
  return makeObject(cx, lowerType(cx, type), at, Flag.Zero);
}

/** Runs `body` with the type parameters that a declaration or a receiver brings. */
export function withTypeParameters(cx: Lowering, node: Syntax, body: () => void): void {
  const outer = cx.typeParameters;
  const own = node
    .list('type_parameters')
    .flatMap((one) => one.fields('name').map(({ text }) => [text, one.field('type')] as const));
  const receiver = node.list('receiver')[0]?.field('type');
  const given = (receiver && pointee(receiver).list('type_arguments')) ?? [];
  if (own.length + given.length > 0)
    cx.typeParameters = new Map([
      ...outer,
      ...own,
      ...given.map(({ text }) => [text, undefined] as const),
    ]);
  body();
  cx.typeParameters = outer;
}
