import type { Join } from '../../ir/control-flow.js';
import { Branch, Flag, Op } from '../../ir/module-ir.js';
import type { Syntax } from '../syntax.js';
import { lowerExpression } from './expressions.js';
import { seekFaults } from './faults.js';
import type { Lowering } from './lowering.js';
import { lowerStatement, lowerStatements } from './statements.js';
import { assign } from './targets.js';

/** It does not recurse, as chains of `else if` can be thousands long. */
export function lowerIf(cx: Lowering, node: Syntax): void {
  const { flow } = cx;
  lowerStatement(cx, node.field('initializer'));
  const { reachable } = flow;
  const done = flow.open();
  flow.fork(done);
  let arm: Syntax | undefined = node;
  for (; arm?.type === 'if_statement'; arm = arm.field('alternative')) {
    seekFaults(cx, arm);
    if (arm !== node) lowerStatement(cx, arm.field('initializer'));
    const condition = lowerExpression(cx, arm.field('condition'));
    const rest = flow.open();
    flow.fork(rest);
    flow.assume(condition, Branch.True);
    lowerStatements(cx, arm.field('consequence'));
    flow.jump(done);
    flow.fork(rest);
    flow.assume(condition, Branch.False);
  }
  lowerStatements(cx, arm);
  flow.arrive(done);
  flow.merge(done, node.field('condition') ?? node);
  flow.reachable &&= reachable;
}

export function lowerFor(cx: Lowering, node: Syntax, label: string | undefined): void {
  const { flow } = cx;
  const clause = node.parts.find(({ role }) => role !== 'body');
  const isRange = clause?.type === 'range_clause';
  const isClause = clause?.type === 'for_clause';
  if (isClause) seekFaults(cx, clause);
  if (isClause) lowerStatement(cx, clause.field('initializer'));
  const collection = isRange ? lowerExpression(cx, clause.field('right')) : undefined;
  const condition = isClause ? clause.field('condition') : isRange ? undefined : clause;
  const update = isClause ? clause.field('update') : undefined;
  flow.loop(node, (exit, again) => {
    if (condition && update) cx.ir.addFlag(cx.ir.size - 1, Flag.Counted);
    if (clause && collection !== undefined) {
      flow.arrive(exit);
      bindRange(cx, clause, collection);
    } else if (condition) {
      flow.branch(lowerExpression(cx, condition), condition, undefined, () => flow.jump(exit));
    }
    const repeat: Join = update ? flow.open() : again;
    if (update) flow.fork(repeat);
    cx.frame?.breakables.push({ label, exit, repeat });
    lowerStatements(cx, node.field('body'));
    cx.frame?.breakables.pop();
    if (!update) return;
    flow.arrive(repeat);
    flow.merge(repeat, update);
    lowerStatement(cx, update);
  });
}

/** A single name takes the keys of a map or a slice, but the values of a channel or an iterator. */
function bindRange(cx: Lowering, clause: Syntax, collection: number): void {
  const [first, second] = clause.list('left');
  const bind = (target: Syntax, value: number): void =>
    assign(cx, target, value, target, clause.operator === ':=');
  if (second && second.text !== '_') bind(second, cx.add(Op.Index, second, [collection]));
  if (!first || first.text === '_') return;
  const key = cx.add(Op.Key, first, [collection]);
  const isKey =
    second !== undefined ||
    cx.ir.opOf(cx.origin(collection)) === Op.Object ||
    clause.parent?.text.includes(`${clause.field('right')?.text}[${first.text}]`);
  bind(first, isKey ? key : cx.add(Op.Read, first, [key, cx.add(Op.Index, first, [collection])]));
}

/** `break`, `continue`, `goto`, and the label that they name. */
export function lowerJump(cx: Lowering, node: Syntax): void {
  const { flow, frame } = cx;
  const [label, statement] = node.parts;
  if (node.type === 'labeled_statement') {
    flow.reachable = true;
    return lowerStatement(cx, statement, label?.text);
  }
  // Going on as if it had not jumped keeps every value that reaches its label.
  if (node.type === 'goto_statement') return;
  const isBreak = node.type === 'break_statement';
  const target = frame?.breakables.findLast((one) =>
    label ? one.label === label.text : isBreak || one.repeat,
  );
  flow.jump(isBreak ? target?.exit : target?.repeat);
}
