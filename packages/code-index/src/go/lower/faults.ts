import { groupBy } from '@bug-hunter/contracts/internal';
import { Op, type Fault } from '../../ir/module-ir.js';
import { SYNTAX_RULES } from '../../syntax-rules/index.js';
import type { Syntax } from '../syntax.js';
import type { Lowering } from './lowering.js';

const BY_TYPE = groupBy(
  SYNTAX_RULES.flatMap(({ id, go = {} }) =>
    Object.entries(go).map(([type, check]) => ({ id, type, check })),
  ),
  ({ type }) => type,
);

/** The faults that the syntax of a lowered file's functions shows, each with a node. */
export function lowerFaults(cx: Lowering): Fault[] {
  const faults: Fault[] = [];
  for (const [fn, owner] of cx.lowered) {
    const first = faults.length;
    const nodes: Syntax[] = [fn];
    cx.ir.owner = owner;
    for (let node = nodes.pop(); node; node = nodes.pop()) {
      // A tree that was repaired after an error may not say what was written.
      if (node.type === 'ERROR') {
        faults.length = first;
        break;
      }
      for (const part of node.parts)
        if (part.type === 'ERROR' || (part.parts.length > 0 && part.type !== 'func_literal'))
          nodes.push(part);
      const checks = BY_TYPE.get(node.type);
      if (!checks) continue;
      for (const { id, check } of checks) {
        const found = check(node, cx);
        if (!found) continue;
        const { at, ...fault } = found;
        faults.push({ ...fault, kind: id, node: cx.add(Op.Unknown, at) });
      }
    }
  }
  return faults;
}
