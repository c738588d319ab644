import { NONE, Op } from '../../ir/module-ir.js';
import { unwrap, type Syntax } from '../syntax.js';
import { lowerBuiltIn } from './built-ins.js';
import { lowerExpression } from './expressions.js';
import { seekFaults } from './faults.js';
import { FORMATS, lowerFormat } from './formatting.js';
import type { Lowering } from './lowering.js';
import { declare, isScalarType, pointee } from './types.js';

/** Their functions take what other languages call a method on, so it becomes the receiver. */
const SUBJECT_FIRST = /^(?:strings|bytes|slices|golang\.org\/x\/exp\/slices)\.(?!New)/;
const NAMED_TYPE = /^(?:type_identifier|qualified_type|generic_type)$/;

/** `list[0](…)` calls an element, and `Decode[Order](…)` a generic function. */
function typeArgumentOf(cx: Lowering, callee: Syntax): Syntax | undefined {
  const index = callee.type === 'index_expression' ? callee.field('index') : undefined;
  const [base] = callee.parts;
  const isOfPackage = base?.type === 'identifier' ? !cx.variables.find(base.text) : undefined;
  if (!index || !base || !(isOfPackage ?? cx.qualifiedName(base))) return undefined;
  const name = index.operator === '*' ? index.parts[0] : index;
  const isType =
    name?.type === 'identifier' ? !cx.variables.find(name.text) : name && cx.qualifiedName(name);
  return isType ? name : undefined;
}

export function lowerCall(cx: Lowering, node: Syntax): number {
  const written = unwrap(node.field('function') ?? node);
  const given = node.list('arguments');
  if (given.length === 0) seekFaults(cx, node);
  const isFree = written.type === 'identifier' && cx.isFree(written.text);
  const builtIn = isFree ? lowerBuiltIn(cx, node, written.text, given) : undefined;
  if (builtIn !== undefined) return builtIn;
  const typeArgument = typeArgumentOf(cx, written);
  const target = typeArgument ? (written.parts[0] ?? written) : written;
  const call = callOf(cx, node, target, given);
  return asGeneric(cx, call, typeArgument ?? node.list('type_arguments')[0]);
}

/** A function that is told a type mostly gives a value of it, as a container or a decoder does. */
function asGeneric(cx: Lowering, call: number, type: Syntax | undefined): number {
  declare(cx, call, type);
  return call;
}

function callOf(cx: Lowering, node: Syntax, target: Syntax, given: readonly Syntax[]): number {
  const name = cx.qualifiedName(target);
  const callee = lowerExpression(cx, target === node ? undefined : target);
  const values = given.map((argument) => lowerExpression(cx, argument));
  const position = FORMATS.get(name);
  const text = position === undefined ? undefined : lowerFormat(cx, node, values.slice(position));
  if (text !== undefined && name === 'fmt.Sprintf') return text;
  if (text !== undefined) values.splice(position ?? 0, Infinity, text);
  if (SUBJECT_FIRST.test(name) && values.length > 0)
    return cx.add(Op.Call, node, [callee, ...values]);
  const isMethod = name === '' && target.type === 'selector_expression';
  const [receiver = NONE] = isMethod ? cx.ir.operandsOf(callee) : [];
  return cx.add(Op.Call, node, [callee, receiver, ...values]);
}

/** The parser reads `Decode[Order](body)` and `handlers[name](c)` as conversions too. */
export function lowerConversion(cx: Lowering, node: Syntax): number {
  const [written, operand] = [node.field('type'), node.field('operand')];
  const type = written && pointee(written);
  if (!type || !operand || !NAMED_TYPE.test(type.type)) {
    const value = lowerExpression(cx, operand);
    return isScalarType(type) ? cx.operator('arithmetic', node, [value]) : value;
  }
  const base = type.field('type') ?? type;
  const [first] = type.list('type_arguments');
  const root = base.type === 'qualified_type' ? base.parts[0] : base;
  const index = first && pointee(first);
  const key = index?.type === 'qualified_type' ? index.parts[0] : index;
  let callee = lowerExpression(cx, base);
  const isElement = [root, key].some((name) => name && cx.variables.find(name.text));
  if (first && isElement) callee = cx.add(Op.Index, type, [callee, lowerExpression(cx, first)]);
  const call = cx.add(Op.Call, node, [callee, NONE, lowerExpression(cx, operand)]);
  return isElement ? call : asGeneric(cx, call, first);
}
