import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from './program.js';

function outcomeAround(program: Program, node: number, skipsHandlers: boolean): number {
  for (let at = program.guard(node); at > program.owner(node); at = program.guard(at)) {
    const outcome = program.operand(at, 0);
    const isAttempt = program.op(at) === Op.Guard && program.flag(at) === Branch.Completed;
    // The guard of the block comes right after the outcome.
    const counts = !skipsHandlers || at === outcome + 1;
    if (isAttempt && program.op(outcome) === Op.Unknown && counts) return outcome;
  }
  return NONE;
}

/** What the innermost `try` around a node shares with its handlers, or `NONE`. */
export function attemptAt(program: Program, node: number): number {
  return outcomeAround(program, node, false);
}

/** As `attemptAt`, but for the `try` that catches what the node throws. A handler is outside its own. */
export function catcherOf(program: Program, node: number): number {
  return outcomeAround(program, node, true);
}
