import type { LineMap } from '@bug-hunter/contracts';
import type { Node } from 'web-tree-sitter';
import { Op, type Fault } from '../../ir/module-ir.js';
import { findPatterns } from '../patterns/index.js';
import { MAX_CANDIDATES } from '../patterns/shapes.js';
import type { Lowering } from './lowering.js';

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

/** Gives each fault of a lowered file a node. */
export function lowerFaults(cx: Lowering, root: Node, lines: LineMap): Fault[] {
  const found = findPatterns(root, unassignedReads(cx, root), lines);
  return found.map(({ at, owner, ...fault }) => {
    cx.ir.owner = (owner && cx.functions.get(owner.id)) ?? 0;
    return { ...fault, node: cx.add(Op.Unknown, at) };
  });
}
