import { groupBy, type LineMap } from '@bug-hunter/contracts/internal';
import type { Node } from 'web-tree-sitter';
import { Op, type Fault } from '../../ir/module-ir.js';
import { SYNTAX_RULES } from '../../syntax-rules/index.js';
import { all, around, MAX_CANDIDATES, scopeOf } from '../shapes.js';
import type { Lowering } from './lowering.js';

const BY_TYPE = groupBy(
  SYNTAX_RULES.flatMap(({ id, python = {} }) =>
    Object.entries(python).map(([type, check]) => ({ id, type, check })),
  ),
  ({ type }) => type,
);

/** The reads of variables to which no path has given a value. */
function unassignedReads({ ir }: Lowering, root: Node): Node[] {
  const reads: Node[] = [];
  for (let node = 0; node < ir.size && reads.length < MAX_CANDIDATES; node++) {
    if (ir.opOf(node) !== Op.Read || ir.operandsOf(node).length > 0) continue;
    const { start, end } = ir.spanOf(node);
    const read = root.namedDescendantForIndex(start, end);
    if (read?.type === 'identifier') reads.push(read);
  }
  return reads;
}

/** The faults that the syntax of a lowered file shows, each with a node. */
export function lowerFaults(cx: Lowering, root: Node, lines: LineMap): Fault[] {
  const faults: Fault[] = [];
  const visit = (node: Node, type: string): void => {
    for (const { id, check } of BY_TYPE.get(type) ?? []) {
      const found = check(node, lines);
      if (!found) continue;
      const { at, ...fault } = found;
      const owner = scopeOf(at);
      // A tree that was repaired after an error may not say what was written.
      if (root.hasError && (owner ?? around(at).at(-2) ?? at).hasError) continue;
      cx.ir.owner = (owner && cx.functions.get(owner.id)) ?? 0;
      faults.push({ ...fault, kind: id, node: cx.add(Op.Unknown, at) });
    }
  };
  for (const read of unassignedReads(cx, root)) visit(read, 'unassigned');
  for (const node of all(root, ...BY_TYPE.keys())) visit(node, node.type);
  return faults;
}
