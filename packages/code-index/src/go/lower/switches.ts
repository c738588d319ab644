import { Branch, NONE, Op } from '../../ir/module-ir.js';
import { statementsOf, type Syntax } from '../syntax.js';
import { asserted, lowerExpression } from './expressions.js';
import type { Lowering } from './lowering.js';
import { lowerStatement, lowerStatements } from './statements.js';
import { lowerType } from './types.js';

/** Each clause that falls through is lowered with those after it, up to so many. */
const MAX_FALLS = 8;

const isDefault = ({ type }: Syntax): boolean => type === 'default_case';

/** A `switch` on values or on types, or a `select`. */
export function lowerSwitch(cx: Lowering, node: Syntax, label: string | undefined): void {
  const { flow } = cx;
  lowerStatement(cx, node.field('initializer'));
  const written = node.field('value');
  const subject = written ? lowerExpression(cx, written) : NONE;
  const clauses = node.parts.filter(({ type }) => type.endsWith('_case'));
  const { reachable } = flow;
  const exit = flow.open();
  flow.fork(exit);
  cx.frame?.breakables.push({ label, exit });
  const tested = [...clauses.entries()].sort(([, a], [, b]) => +isDefault(a) - +isDefault(b));
  for (const [position, clause] of tested) {
    const condition = isDefault(clause) ? NONE : lowerTest(cx, clause, subject);
    const rest = flow.open();
    flow.fork(rest);
    if (condition !== NONE) flow.assume(condition, Branch.True);
    cx.variables.inScope(() => {
      lowerStatement(cx, clause.field('communication'));
      const [alias] = node.list('alias');
      const [type, other] = clause.fields('type');
      if (alias) cx.bind(alias, asserted(cx, subject, other ? undefined : type, type ?? alias));
      lowerBodies(cx, clauses.slice(position, position + MAX_FALLS));
    });
    flow.jump(exit);
    if (condition === NONE) break;
    flow.fork(rest);
    flow.assume(condition, Branch.False);
  }
  cx.frame?.breakables.pop();
  // A `select` waits until one of its clauses is taken.
  if (node.type !== 'select_statement') flow.arrive(exit);
  flow.merge(exit, written ?? node);
  flow.reachable &&= reachable;
}

function lowerBodies(cx: Lowering, clauses: readonly Syntax[]): void {
  for (const clause of clauses) {
    lowerStatements(cx, clause);
    if (statementsOf(clause).at(-1)?.type !== 'fallthrough_statement') return;
  }
}

function lowerTest(cx: Lowering, clause: Syntax, subject: number): number {
  const equals = (at: Syntax, value: number): number =>
    subject === NONE ? value : cx.operator('==', at, [subject, value]);
  const [first = cx.add(Op.Unknown, clause), ...others] = [
    ...clause.list('value').map((one) => equals(one, lowerExpression(cx, one))),
    ...clause
      .fields('type')
      .map((type) =>
        type.text === 'nil'
          ? equals(type, cx.none(type))
          : cx.operator('is', type, [subject, lowerType(cx, type)]),
      ),
  ];
  // Long lists are paired off, so that no reading of them goes deep.
  const either = (tests: readonly number[]): number => {
    const half = tests.length >> 1;
    if (half === 0) return tests[0] ?? NONE;
    return cx.operator('or', clause, [either(tests.slice(0, half)), either(tests.slice(half))]);
  };
  return either([first, ...others]);
}
