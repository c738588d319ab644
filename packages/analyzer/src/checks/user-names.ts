import { Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';

const CUTS = /^r?(?:split|partition)$/;
const TIDIES = /^(?:lower|casefold|strip)$/;

/** Whether a value is the first piece of a `netloc`, in a function that does nothing about `name:password@`. */
export function mayBeUserName({ program, constants, bodies }: Resolution, piece: number): boolean {
  const cut = program.origin(program.operand(piece, 0));
  if (program.text(piece) !== '0' || !program.isCall(cut) || !CUTS.test(program.spelling(cut)))
    return false;
  let text = program.origin(program.operand(cut, 1));
  while (program.isCall(text) && TIDIES.test(program.spelling(text))) {
    const inner = program.origin(program.operand(text, 1));
    if (inner >= text) return false;
    text = inner;
  }
  if (!program.is(text, Op.Member, 'netloc')) return false;
  const separator = constants.text(program.argument(cut, 0));
  const isAboutUser = (node: number): boolean =>
    program.op(node) === Op.String
      ? program.text(node) === '@'
      : program.is(node, Op.Member, /^(?:username|password)$/) &&
        program.origin(program.operand(node, 0)) === program.origin(program.operand(text, 0));
  return (
    separator === '@' ||
    (separator === ':' && ![...bodies.of(program.owner(piece))].some(isAboutUser))
  );
}
