import { Flag, NONE, Op, laterResult } from '../../ir/module-ir.js';
import { lastName, unwrap, type Syntax } from '../syntax.js';
import { asserted, lowerExpression, lowerIndex } from './expressions.js';
import type { Lowering } from './lowering.js';
import { combine } from './operators.js';
import { lowerType } from './types.js';

/** The field that `[key]` names, when the key is written out. */
export function fieldName(cx: Lowering, key: number): string | undefined {
  const isIndex = cx.ir.opOf(key) === Op.Number && /^\d+$/.test(cx.ir.nameOf(key));
  return isIndex ? cx.ir.nameOf(key) : cx.textOf(key);
}

/** A value for each target, of which one expression may give several. */
export function lowerValues(
  cx: Lowering,
  written: readonly Syntax[],
  targets: readonly Syntax[],
): number[] {
  const node = written.length === 1 && targets.length > 1 && written[0] && unwrap(written[0]);
  if (!node) return written.map((one, at) => lowerExpression(cx, one, lastName(targets[at])));
  if (node.type === 'index_expression') {
    const { base, key, value } = lowerIndex(cx, node);
    return [value, cx.operator('in', node, [key, base])];
  }
  if (node.type === 'type_assertion_expression') {
    const [value, type] = [lowerExpression(cx, node.field('operand')), node.field('type')];
    return [asserted(cx, value, type, node), cx.operator('is', node, [value, lowerType(cx, type)])];
  }
  const first = lowerExpression(cx, node);
  return targets.map((target, at) => {
    if (at === 0) return first;
    if (target.text === '_') return NONE;
    const isReceived = node.type === 'unary_expression';
    return isReceived ? cx.add(Op.Unknown, target) : cx.member(first, laterResult(at), node);
  });
}

/** With `isNew`, a name is declared in the current scope. */
export function assign(
  cx: Lowering,
  written: Syntax,
  value: number,
  at: Syntax,
  isNew: boolean,
): void {
  const target = unwrap(written);
  switch (target.type) {
    case 'identifier': {
      const name = target.text;
      if (name === '_') return;
      // The value under its name, which rules about secrets and settings go by.
      const named = cx.add(Op.Read, target, [value], name);
      const variable = cx.variables.find(name);
      if (isNew) cx.bind(target, named);
      else if (variable) cx.variables.write(variable, named);
      else cx.add(Op.Store, at, [cx.exports, named], name);
      return;
    }
    case 'selector_expression':
      cx.add(Op.Store, at, [lowerExpression(cx, target.parts[0]), value], lastName(target));
      return;
    case 'index_expression': {
      const base = lowerExpression(cx, target.field('operand'));
      const key = lowerExpression(cx, target.field('index'));
      const name = fieldName(cx, key);
      if (name === undefined) cx.add(Op.StoreIndex, at, [base, value, key]);
      else cx.add(Op.Store, at, [base, value], name);
      return;
    }
    default:
      cx.add(Op.Copy, at, [lowerExpression(cx, target), value], undefined, Flag.Whole);
  }
}

/** `=`, `:=` or `+=`, also as the clause of a `select`. */
export function lowerAssignment(cx: Lowering, node: Syntax): void {
  const targets = node.list('left');
  const right = node.field('right');
  const written = right?.type === 'expression_list' ? right.parts : right ? [right] : [];
  const isNew = node.operator === ':=';
  const values = /^:?=?$/.test(node.operator)
    ? lowerValues(cx, written, targets)
    : [combine(cx, node, lowerExpression(cx, targets[0]), written[0])];
  const [first = NONE] = values;
  if (targets.every(({ text }) => text === '_') && cx.ir.opOf(first) === Op.Call)
    cx.ir.addFlag(first, Flag.Discarded);
  targets.forEach((target, at) => assign(cx, target, values[at] ?? NONE, node, isNew));
}
