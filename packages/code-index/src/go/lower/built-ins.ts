import { Flag, NONE, Op } from '../../ir/module-ir.js';
import type { Syntax } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';
import { NUMBER, elementOf, lowerType, makeObject, pointee, zeroOf } from './types.js';

const PREDECLARED =
  /^(?:append|len|cap|copy|delete|clear|close|panic|recover|min|max|print|println|string|any|error|byte|rune|bool)$/;

/** The value of a call of a function or a type that the language itself declares. */
export function lowerBuiltIn(
  cx: Lowering,
  node: Syntax,
  name: string,
  given: readonly Syntax[],
): number | undefined {
  const [type] = given;
  if (type && (name === 'new' || name === 'make')) return allocate(cx, type, node);
  if (!PREDECLARED.test(name) && !NUMBER.test(name)) return undefined;
  const values = given.map((argument) => lowerExpression(cx, argument));
  const [first = cx.add(Op.Unknown, node), second = NONE] = values;
  switch (name) {
    case 'append':
      return cx.add(Op.Array, node, [cx.add(Op.Spread, node, [first]), ...values.slice(1)]);
    case 'len':
      return cx.member(first, 'length', node);
    case 'copy':
      cx.add(Op.Copy, node, [first, second], undefined, Flag.Whole);
      return cx.add(Op.Unknown, node);
    case 'delete':
      return cx.operator('delete', node, [cx.add(Op.Index, node, [first, second])]);
    case 'panic':
      cx.flow.raise(first, node);
      return first;
    case 'string':
    case 'any':
    case 'error':
    case 'byte':
    case 'rune':
      return first;
    default:
      return cx.operator('arithmetic', node, values);
  }
}

/** `new` takes a type, or the value to point to. */
function allocate(cx: Lowering, written: Syntax, at: Syntax): number {
  const type = pointee(written);
  const head = /^(?:qualified|generic)_type$/.test(type.type) ? type.parts[0] : type;
  const [local] = cx.variables.find(head?.text ?? '')?.writes ?? [];
  const isValue = local
    ? ![Op.Function, Op.Import].some((op) => op === cx.ir.opOf(local.value))
    : !/_type$|^type_identifier$/.test(type.type);
  if (isValue) return lowerExpression(cx, type);
  return elementOf(type) ? zeroOf(cx, type, at) : makeObject(cx, lowerType(cx, type), at);
}
