import type { Node } from 'web-tree-sitter';
import { Form, NONE, Op } from '../../ir/module-ir.js';
import { field, fields, lastName, parts, unwrap } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';

/** No free text fits these. It does fit the zone of an IPv6 address. */
const SCALAR =
  /^(?:int|float|bool|complex|Decimal|UUID\d?|date|datetime|time|timedelta|Literal|IPv4Address|con(?:int|float|decimal)|(?:Positive|Negative|NonNegative|Strict)(?:Int|Float|Bool))$/;
const TRANSPARENT = /^(?:Optional|Union|Annotated|Final|ClassVar|Required|NotRequired)$/;
const COLLECTION = /^(?:[Ll]ist|[Ss]et|Sequence|Iterable)$/;

/** `List[int]` as `List` and `[int]`; `a | b` as `Union` and `[a, b]`. */
function split(type: Node): { name: string; inner: Node[] } {
  const [first, second] = parts(type);
  switch (type.type) {
    case 'generic_type':
      return { name: lastName(first), inner: parts(second) };
    case 'subscript':
      return { name: lastName(first), inner: fields(type, 'subscript') };
    case 'union_type':
    case 'binary_operator':
      return { name: 'Union', inner: parts(type) };
    default:
      return { name: lastName(type), inner: [] };
  }
}

export function isScalarType(type: Node | undefined): boolean {
  if (!type) return false;
  const { name, inner } = split(unwrap(type));
  if (name === 'Annotated') return isScalarType(inner[0]);
  if (!TRANSPARENT.test(name) && !COLLECTION.test(name)) return SCALAR.test(name);
  return inner.length > 0 && inner.every((part) => part.text === 'None' || isScalarType(part));
}

/** The classes that a type admits, and the markers that `Annotated` puts beside them. */
function lowerType(cx: Lowering, written: Node): number[] {
  const type = unwrap(written);
  const { name, inner } = split(type);
  if (TRANSPARENT.test(name)) return inner.flatMap((part) => lowerType(cx, part));
  if (inner.length > 0)
    return [lowerApplied(cx, type, lowerExpression(cx, field(type, 'value') ?? parts(type)[0]))];
  const forward = type.type === 'string' ? /^.(\w+).$/.exec(type.text)?.[1] : undefined;
  return [forward === undefined ? lowerExpression(cx, type) : cx.read(forward, type)];
}

/** The value of `Annotated[…]` or `Optional[…]` that is given a name, to be used as a type later. */
export function lowerTypeAlias(cx: Lowering, node: Node): number | undefined {
  const isAlias = TRANSPARENT.test(lastName(field(node, 'value')));
  if (!isAlias) return undefined;
  const named = (part: number): number[] =>
    cx.ir.opOf(part) === Op.Type ? [part, ...cx.ir.operandsOf(part).slice(0, 1)] : [part];
  return cx.add(Op.Read, node, lowerType(cx, node).flatMap(named));
}

/** An annotation says which class or library a value comes from when no flow shows it. */
export function annotate(cx: Lowering, value: number, type: Node | undefined): void {
  if (!isTelling(type)) return;
  for (const part of lowerType(cx, type)) {
    const isApplied = cx.ir.opOf(part) === Op.Type;
    if (isApplied) cx.add(Op.Declare, type, [value, part]);
    cx.add(Op.Annotate, type, [value, isApplied ? (cx.ir.operandsOf(part)[0] ?? NONE) : part]);
  }
}

/** A context manager that is declared to give `Iterator[T]` stands for its `T`. */
export function declareResult(cx: Lowering, fn: number, type: Node | undefined): void {
  const result = type && cx.frame.isContextManager ? split(unwrap(type)).inner[0] : type;
  if (!isTelling(result)) return;
  cx.add(Op.Declare, result, [
    fn,
    cx.add(Op.Type, result, lowerType(cx, result), '()', Form.Field),
  ]);
}

/** `generic[…]` as a type. It is only `generic` when the arguments say nothing. */
export function lowerApplied(cx: Lowering, type: Node, generic: number): number {
  const given = split(type)
    .inner.filter(isTelling)
    .flatMap((part) => lowerType(cx, part));
  return given.length === 0
    ? generic
    : cx.add(Op.Type, type, [generic, ...given], undefined, Form.Applied);
}

function isTelling(type: Node | undefined): type is Node {
  return (
    type !== undefined && !/^(?:str|bytes|None|Any|\.\.\.)$/.test(type.text) && !isScalarType(type)
  );
}
