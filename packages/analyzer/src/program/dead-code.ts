import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import { FixedValues } from './fixed-values.js';
import type { Program } from './program.js';

/** A page's template tags choose between its statements, and a notebook's cells run in any order. */
const RUNS_AS_WRITTEN = /\.(?:[cm]?[jt]sx?|py|go|vue|svelte|astro)$/;

/** Marks the nodes that no run computes: those behind a condition that never holds, or after a jump. */
export function findDeadCode(program: Program): Uint8Array {
  const dead = new Uint8Array(program.size);
  const values = new FixedValues(program);
  const modules = new Set<number>();
  for (const guard of program.nodes(Op.Guard)) {
    const branch = program.flag(guard);
    if (branch === Branch.Completed) continue;
    const truth = values.truthOf(program.operand(guard, 0));
    if (truth === undefined || truth === (branch === Branch.True)) continue;
    const { path, base } = program.moduleOf(guard);
    if (!RUNS_AS_WRITTEN.test(path)) continue;
    dead[guard] = 1;
    modules.add(base);
  }
  for (const base of modules) {
    for (let node = base + 1; program.owner(node) !== NONE && node < program.size; node++) {
      const [owner, guard] = [program.owner(node), program.guard(node)];
      // A hoisted function runs wherever its body is written.
      const isBehind = program.owner(guard) === owner && dead[guard] === 1;
      const hasNoWay =
        program.op(node) === Op.Either && program.operands(node).every((way) => dead[way] === 1);
      if (dead[owner] === 1 || isBehind || hasNoWay) dead[node] = 1;
    }
  }
  return dead;
}
