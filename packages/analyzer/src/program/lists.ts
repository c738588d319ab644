import { Op } from '@bug-hunter/code-index/internal';
import type { Program } from './program.js';

const MAX_LISTS = 200;

/** How many elements a list is written with, on the way that gives it the fewest. */
export function leastLength(program: Program, list: number): number {
  const known = new Map<number, number>();
  const measure = (node: number): number => {
    const value = program.origin(node);
    let length = known.get(value);
    if (length !== undefined || known.size > MAX_LISTS) return length ?? 0;
    // Going round a loop makes it no shorter.
    known.set(value, Infinity);
    const choices = program.choices(value);
    length = choices?.length ? Math.min(...choices.map(measure)) : 0;
    for (const element of program.op(value) === Op.Array ? program.operands(value) : [])
      length += program.op(element) === Op.Spread ? measure(program.operand(element, 0)) : 1;
    known.set(value, length);
    return length;
  };
  const length = measure(list);
  return length === Infinity ? 0 : length;
}
