import { Flag, Op } from '../../ir/module-ir.js';
import { unwrap, type Syntax } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';

/**
 * A pointer is the value that it points to. A text or a number has no identity to write through,
 * so from here on its variable or field may also hold a cell that does.
 */
export function lowerAddress(cx: Lowering, written: Syntax, at: Syntax): number {
  const target = unwrap(written);
  const value = lowerExpression(cx, target);
  const variable = target.type === 'identifier' ? cx.variables.find(target.text) : undefined;
  if (variable) cx.variables.vary(variable);
  const op = cx.ir.opOf(cx.origin(value));
  const isField = !variable && cx.ir.opOf(value) === Op.Member;
  // What is only kept or returned is a value that may be absent.
  const isKept = /^(?:keyed_element|return_statement)$/.test(at.parent?.parent?.type ?? '');
  if (op === Op.Object || op === Op.Array || isKept || !(variable ?? isField)) return value;
  const cell = cx.add(Op.Object, at, undefined, undefined, Flag.Cell);
  const either = cx.add(Op.Read, target, [value, cell]);
  if (variable) cx.variables.write(variable, either);
  else cx.add(Op.Store, at, [...cx.ir.operandsOf(value), either], cx.ir.nameOf(value));
  return cx.add(Op.Read, at, [either], cx.ir.nameOf(value));
}
