import { Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../../resolve/resolution.js';
import { wordsOf } from '../../program/words.js';

const FRAME = /\b(?:g?df|data ?frame)\b/;
const LINKS: readonly Op[] = [Op.Call, Op.Member, Op.Index];

/** Whether a method is called on a frame of pandas, going by its origin or by a name on the way. */
export function isOnFrame(r: Resolution, call: number): boolean {
  const { program } = r;
  let node = program.operand(call, 1);
  if (r.isA(node, 'DataFrame')) return true;
  while (!FRAME.test(wordsOf(program.spelling(node)))) {
    node = program.origin(node);
    if (!LINKS.includes(program.op(node))) return false;
    node = program.operand(node, 0);
  }
  return true;
}
