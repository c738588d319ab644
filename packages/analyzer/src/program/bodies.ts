import { Op } from '@bug-hunter/code-index/internal';
import type { Program } from './program.js';

/** The nodes that each function owns, in order. */
export class Bodies {
  private readonly starts: Int32Array;
  private readonly nodes: Int32Array;
  private readonly positions: Int32Array;

  constructor(private readonly program: Program) {
    const { size } = program;
    this.starts = new Int32Array(size + 1);
    this.nodes = new Int32Array(size);
    this.positions = new Int32Array(size);
    const counts = new Int32Array(size);
    for (let node = 0; node < size; node++) {
      const owner = program.owner(node);
      if (owner >= 0) counts[owner] = (this.positions[node] = counts[owner] ?? 0) + 1;
    }
    for (let node = 0; node < size; node++)
      this.starts[node + 1] = (this.starts[node] ?? 0) + (counts[node] ?? 0);
    for (let node = 0; node < size; node++) {
      const owner = program.owner(node);
      if (owner >= 0) this.nodes[(this.starts[owner] ?? 0) + this.position(node)] = node;
    }
  }

  of(fn: number): Int32Array {
    return this.nodes.subarray(this.starts[fn], this.starts[fn + 1]);
  }

  /** Its nodes, and then those of the functions inside it. */
  within(fn: number): number[] {
    const nodes = fn < 0 ? [] : [...this.of(fn)];
    for (const node of nodes) {
      if (this.program.op(node) === Op.Function) for (const at of this.of(node)) nodes.push(at);
    }
    return nodes;
  }

  /** Where a node stands among those of its function. */
  position(node: number): number {
    return this.positions[node] ?? 0;
  }
}
