import { Op } from '@bug-hunter/code-index/internal';
import { MultiMap } from '../program/multi-map.js';
import type { Resolution } from './resolution.js';

const MAX_GUESSES = 3;

/** Matches by name the method calls whose receiver nothing is known about. */
export function guessCalls({ program, pointsTo, heap, calls, api }: Resolution): void {
  const methods = new MultiMap<number, number>();
  const open: number[] = [];
  for (const node of program.nodes(Op.Store, Op.Define, Op.Call)) {
    if (program.op(node) !== Op.Call) {
      const value = program.origin(program.operand(node, 1));
      const name = program.name(node);
      const known = methods.get(name);
      const isNew = known.length <= MAX_GUESSES && !known.includes(value);
      if (isNew && heap.isFunction(value)) methods.add(name, value);
    } else {
      const callee = program.origin(program.operand(node, 0));
      const isOpen = pointsTo.tokens(callee).every((at) => at < 0 && api.node(at).isAside);
      if (program.op(callee) === Op.Member && isOpen) open.push(node);
    }
  }
  for (const site of open) {
    const candidates = methods.get(program.name(program.origin(program.operand(site, 0))));
    if (candidates.length > MAX_GUESSES) continue;
    const kind = candidates.length === 1 ? 'inferred' : 'guessed';
    for (const fn of candidates) calls.invoke({ site, fn, kind });
  }
}
