import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';

/** The calls with which a middleware lets its chain go on: `next()`, and not `next(error)`. */
export function nextCalls(
  { program, uses }: Resolution,
  middleware: number,
  next: number = program.arguments(middleware).at(-1) ?? NONE,
): number[] {
  return uses
    .of(next)
    .flatMap((read) =>
      uses.of(read).filter((at) => program.op(at) === Op.Call && program.operand(at, 0) === read),
    )
    .filter((call) => program.argument(call, 0) === NONE);
}
