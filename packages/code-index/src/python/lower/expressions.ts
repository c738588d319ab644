import type { Node } from 'web-tree-sitter';
import { Flag, NONE, Op } from '../../ir/module-ir.js';
import { field, lastName, parts } from '../syntax.js';
import { lowerTypeAlias } from './annotations.js';
import { lowerCall } from './calls.js';
import { lowerComprehension, lowerDictionary, lowerElements } from './collections.js';
import { lowerFunction } from './functions.js';
import type { Lowering } from './lowering.js';
import { lowerBinary, lowerBoolean, lowerComparison, lowerConditional } from './operators.js';
import { lowerString } from './strings.js';
import { assign, fieldName, lowerAssignment } from './targets.js';

/** `hint` names a lambda. A node is absent only in a tree that was repaired after an error. */
export function lowerExpression(cx: Lowering, node: Node | undefined, hint?: string): number {
  if (!node) return cx.ir.add(Op.Unknown, { start: 0, end: 0 });
  switch (node.type) {
    case 'identifier':
      return cx.read(node.text, node);
    case 'string':
    case 'concatenated_string':
      return lowerString(cx, node);
    case 'integer':
    case 'float':
      return cx.add(Op.Number, node, undefined, node.text.replaceAll('_', ''));
    case 'true':
    case 'false':
      return cx.add(Op.Literal, node, undefined, node.type);
    case 'none':
    case 'ellipsis':
      return cx.none(node);
    case 'attribute':
      return lowerAttribute(cx, node);
    case 'subscript':
      return lowerTypeAlias(cx, node) ?? lowerSubscript(cx, node);
    case 'call':
      return lowerCall(cx, node);
    case 'await': {
      const value = lowerExpression(cx, parts(node)[0]);
      cx.awaited.push(value);
      return value;
    }
    case 'list_splat':
    case 'parenthesized_expression':
    case 'type':
      return lowerExpression(cx, parts(node)[0], hint);
    case 'assignment':
    case 'augmented_assignment':
      return lowerAssignment(cx, node);
    case 'named_expression': {
      const value = lowerExpression(cx, field(node, 'value'));
      assign(cx, field(node, 'name') ?? node, value, node);
      return value;
    }
    case 'binary_operator':
      return lowerBinary(cx, node);
    case 'boolean_operator':
      return lowerBoolean(cx, node);
    case 'comparison_operator':
      return lowerComparison(cx, node);
    case 'conditional_expression':
      return lowerConditional(cx, node);
    case 'not_operator':
      return cx.operator('not', node, [lowerExpression(cx, field(node, 'argument'))]);
    case 'unary_operator':
      if (/^-\d+$/.test(node.text)) return cx.add(Op.Number, node, undefined, node.text);
      return cx.operator('arithmetic', node, [lowerExpression(cx, field(node, 'argument'))]);
    case 'list':
    case 'set':
      return cx.add(Op.Array, node, lowerElements(cx, parts(node)));
    case 'tuple':
    case 'expression_list':
      return cx.add(Op.Array, node, lowerElements(cx, parts(node)), undefined, Flag.Tuple);
    case 'dictionary':
      return lowerDictionary(cx, node);
    case 'list_comprehension':
    case 'set_comprehension':
    case 'dictionary_comprehension':
    case 'generator_expression':
      return lowerComprehension(cx, node);
    case 'lambda': {
      const fn = cx.add(Op.Function, node, [], hint || undefined);
      lowerFunction(cx, node, fn);
      return fn;
    }
    case 'yield':
      return lowerYield(cx, node);
    default:
      for (const part of parts(node)) lowerExpression(cx, part);
      return cx.add(Op.Unknown, node);
  }
}

function lowerAttribute(cx: Lowering, node: Node): number {
  const name = lastName(node);
  const module = cx.submodules.size > 0 && cx.submodules.get(cx.qualifiedName(node) ?? '');
  if (module) return cx.add(Op.Read, node, [module], name);
  const object = lowerExpression(cx, field(node, 'object'));
  // A key and an attribute are the same step.
  return name === '__dict__' ? object : cx.member(object, name, node);
}

function lowerSubscript(cx: Lowering, node: Node): number {
  const base = lowerExpression(cx, field(node, 'value'));
  const index = field(node, 'subscript');
  if (index?.type === 'slice') {
    const bounds = parts(index).map((bound) => lowerExpression(cx, bound));
    const isCapped = bounds.length === 1 && index.child(1)?.isNamed;
    return cx.callMethod(base, '__getslice__', isCapped ? [cx.none(index), ...bounds] : [], node);
  }
  const key = lowerExpression(cx, index);
  const name = fieldName(cx, key);
  return name === undefined ? cx.add(Op.Index, node, [base, key]) : cx.member(base, name, node);
}

/** A generator gives the list of what it yields. */
function lowerYield(cx: Lowering, node: Node): number {
  const [written] = parts(node);
  const value = written ? lowerExpression(cx, written) : NONE;
  const isWhole = cx.frame.isContextManager || node.child(1)?.type === 'from';
  if (written) cx.add(Op.Return, written, [isWhole ? value : cx.add(Op.Array, node, [value])]);
  return cx.add(Op.Unknown, node);
}
