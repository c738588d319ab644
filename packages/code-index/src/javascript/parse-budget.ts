import { ts } from './typescript.js';

type NodeClass = new (kind: ts.SyntaxKind, start: number, end: number) => ts.Node;

/** Ordinary code needs about one node for ten characters. */
const NODES_PER_CHARACTER = 3;
const SPARE_NODES = 50_000;

/**
 * The parser backtracks, and takes exponential time over code such as `async(async(async(...`.
 * It has no way to cancel, so this counts the nodes that it makes, which unlike a clock gives the
 * same answer on every machine. Throws a RangeError when the budget runs out.
 */
export function withinParseBudget<T>(characters: number, parse: () => T): T {
  const { objectAllocator } = ts as unknown as {
    objectAllocator: { getNodeConstructor: () => NodeClass };
  };
  const original = objectAllocator.getNodeConstructor;
  const Node = original();
  let left = characters * NODES_PER_CHARACTER + SPARE_NODES;
  function countedNode(kind: ts.SyntaxKind, start: number, end: number): ts.Node {
    if (--left < 0) throw new RangeError('over the parse budget');
    return new Node(kind, start, end);
  }
  objectAllocator.getNodeConstructor = (): NodeClass => countedNode as unknown as NodeClass;
  try {
    return parse();
  } finally {
    left = Infinity;
    objectAllocator.getNodeConstructor = original;
  }
}
