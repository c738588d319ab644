import { groupBy } from '@bug-hunter/contracts/internal';
import { Op } from '../../ir/module-ir.js';
import { SYNTAX_RULES } from '../../syntax-rules/index.js';
import type { Syntax } from '../syntax.js';
import type { Lowering } from './lowering.js';

const BY_TYPE = groupBy(
  SYNTAX_RULES.flatMap(({ id, go = {} }) =>
    Object.entries(go).map(([type, check]) => ({ id, type, check })),
  ),
  ({ type }) => type,
);

/** Asks the syntax rules about a node that is being lowered, which saves a walk of their own. */
export function seekFaults(cx: Lowering, node: Syntax): void {
  const checks = BY_TYPE.get(node.type);
  if (!checks) return;
  for (const { id, check } of checks) {
    const found = check(node, cx);
    if (!found) continue;
    const { at, ...fault } = found;
    cx.faults.push({ ...fault, kind: id, node: cx.add(Op.Unknown, at) });
  }
}

/** Runs `lower` on a declaration. One that was repaired after an error may not say what was written. */
export function withFaults<T>(cx: Lowering, declaration: Syntax, lower: () => T): T {
  const { length } = cx.faults;
  const lowered = lower();
  const isRepaired = (): boolean => declaration.descendants().some(({ type }) => type === 'ERROR');
  if (cx.faults.length > length && isRepaired()) cx.faults.length = length;
  return lowered;
}
