import { NOWHERE } from '../../ir/ir-builder.js';
import { Flag, Op } from '../../ir/module-ir.js';
import { textOf } from '../strings.js';
import type { Syntax } from '../syntax.js';
import { lowerCall, lowerConversion } from './calls.js';
import { lowerFunction } from './functions.js';
import { lowerComposite } from './literals.js';
import type { Lowering } from './lowering.js';
import { lowerBinary, lowerUnary } from './operators.js';
import { fieldName } from './targets.js';
import { declare, isScalarType } from './types.js';

/** `hint` names a function literal. A node is absent only in a tree that was repaired after an error. */
export function lowerExpression(cx: Lowering, node: Syntax | undefined, hint?: string): number {
  if (!node) return cx.ir.add(Op.Unknown, NOWHERE);
  switch (node.type) {
    case 'identifier':
    case 'type_identifier':
    case 'package_identifier':
      return cx.read(node);
    case 'interpreted_string_literal':
    case 'raw_string_literal':
      return cx.text(textOf(node), node);
    case 'rune_literal':
      return cx.add(Op.String, node, undefined, textOf(node), Flag.Rune);
    case 'int_literal':
    case 'float_literal': {
      const digits = node.text.replaceAll('_', '').replace(/^0(?=\d+$)/, '0o');
      return cx.add(Op.Number, node, undefined, `${Number(digits)}`);
    }
    case 'iota':
      return cx.add(Op.Number, node, undefined, `${cx.iota}`);
    case 'true':
    case 'false':
      return cx.add(Op.Literal, node, undefined, node.type);
    case 'nil':
      return cx.none(node);
    case 'selector_expression':
    case 'qualified_type':
      return cx.member(lowerExpression(cx, node.parts[0]), node.parts.at(-1)?.text ?? '', node);
    case 'index_expression':
      return lowerIndex(cx, node).value;
    case 'slice_expression':
      return lowerSlice(cx, node);
    case 'call_expression':
      return lowerCall(cx, node);
    case 'type_conversion_expression':
      return lowerConversion(cx, node);
    case 'type_assertion_expression':
      return asserted(cx, lowerExpression(cx, node.field('operand')), node.field('type'), node);
    case 'parenthesized_expression':
    case 'parenthesized_type':
    case 'literal_element':
    case 'pointer_type':
    case 'generic_type':
    case 'type_elem':
    case 'type_instantiation_expression':
      return lowerExpression(cx, node.parts[0], hint);
    case 'variadic_argument':
      return cx.add(Op.Spread, node, [lowerExpression(cx, node.parts[0])]);
    case 'composite_literal':
      return lowerComposite(cx, node);
    case 'func_literal':
      return lowerFunction(cx, node, hint || undefined);
    case 'unary_expression':
      return lowerUnary(cx, node);
    case 'binary_expression':
      return lowerBinary(cx, node);
    default:
      if (node.type === 'ERROR') for (const part of node.parts) lowerExpression(cx, part);
      return cx.add(Op.Unknown, node);
  }
}

export function lowerIndex(cx: Lowering, node: Syntax): Record<'base' | 'key' | 'value', number> {
  const base = lowerExpression(cx, node.field('operand'));
  const key = lowerExpression(cx, node.field('index'));
  const name = fieldName(cx, key);
  const value =
    name === undefined ? cx.add(Op.Index, node, [base, key]) : cx.member(base, name, node);
  return { base, key, value };
}

/** Models know `text[start:end]` as the method `slice`. */
function lowerSlice(cx: Lowering, node: Syntax): number {
  const base = lowerExpression(cx, node.field('operand'));
  const [start, end] = [node.field('start'), node.field('end')];
  if (!start && !end) return base;
  const first = start ? lowerExpression(cx, start) : cx.add(Op.Number, node, undefined, '0');
  return cx.callMethod(base, 'slice', end ? [first, lowerExpression(cx, end)] : [first], node);
}

/** The value, once it is known to be of the type. */
export function asserted(
  cx: Lowering,
  value: number,
  type: Syntax | undefined,
  at: Syntax,
): number {
  if (isScalarType(type)) return cx.operator('arithmetic', at, [value]);
  declare(cx, value, type);
  return cx.add(Op.Read, at, [value], cx.ir.nameOf(value) || undefined);
}
