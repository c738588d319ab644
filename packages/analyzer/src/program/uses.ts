import type { Op } from '@bug-hunter/code-index/internal';
import type { Program } from './program.js';

/** The nodes that have each node as an operand, in order. */
export class Uses {
  private readonly starts: Int32Array;
  private readonly users: Int32Array;

  constructor(private readonly program: Program) {
    const { size } = program;
    const each = (visit: (used: number, user: number) => void): void => {
      for (let user = 0; user < size; user++) {
        for (let at = 0, count = program.arity(user); at < count; at++) {
          const used = program.operand(user, at);
          if (used >= 0) visit(used, user);
        }
      }
    };
    const ends = new Int32Array(size + 1);
    each((used) => void (ends[used + 1] = (ends[used + 1] ?? 0) + 1));
    for (let node = 0; node < size; node++)
      ends[node + 1] = (ends[node + 1] ?? 0) + (ends[node] ?? 0);
    this.starts = ends.slice();
    this.users = new Int32Array(ends[size] ?? 0);
    each((used, user) => {
      this.users[ends[used] ?? 0] = user;
      ends[used] = (ends[used] ?? 0) + 1;
    });
  }

  count(node: number): number {
    return node < 0 ? 0 : (this.starts[node + 1] ?? 0) - (this.starts[node] ?? 0);
  }

  /** Whether a use of the values passes the test. One with an op of `through` stands for its own uses. */
  some(
    values: readonly number[],
    through: readonly Op[],
    test: (user: number, used: number) => boolean,
  ): boolean {
    const names = new Set(values);
    for (const name of names) {
      for (const user of this.of(name)) {
        if (through.includes(this.program.op(user))) names.add(user);
        else if (test(user, name)) return true;
      }
    }
    return false;
  }

  of(node: number): number[] {
    return node < 0 ? [] : [...this.users.subarray(this.starts[node], this.starts[node + 1])];
  }
}
