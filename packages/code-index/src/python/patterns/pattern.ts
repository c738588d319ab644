import type { LineMap } from '@bug-hunter/contracts';
import type { Node } from 'web-tree-sitter';
import type { FaultKind } from '../../ir/module-ir.js';

export interface Found {
  kind: FaultKind;
  at: Node;
  claim: string;
  trigger: string;
  omitted?: string;
}

export interface Pattern {
  types: readonly string[];
  /** Gets every node of its `types`, so it starts with a test that reads few nodes. */
  check(node: Node, lines: LineMap): Found | undefined;
}
