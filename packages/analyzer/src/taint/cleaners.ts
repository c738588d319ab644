import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import { replacementAt } from './replacement.js';

/** Whether a function only replaces written-out patterns, so that its effect is known exactly. */
export function isPlainReplacer(r: Resolution, fn: number): boolean {
  const { program } = r;
  const values = new Set(program.returns(fn).flatMap((value) => program.candidates(value)));
  let replaces = false;
  for (const value of values) {
    const op = program.op(value);
    let inputs: number[] = [];
    if (op === Op.Concat) {
      inputs = program.operands(value);
    } else if (op === Op.Call) {
      const name = program.spelling(value);
      const isReplace =
        /^replace(All)?$/.test(name) && replacementAt(r, value, false)?.text !== undefined;
      if (!isReplace && !/^(toString|String|trim)$/.test(name)) return false;
      replaces ||= isReplace;
      inputs = [
        isReplace || name !== 'String' ? program.operand(value, 1) : program.argument(value, 0),
      ];
    } else if (op !== Op.Parameter && op !== Op.String && op !== Op.Literal) {
      return false;
    }
    for (const input of inputs)
      if (input !== NONE) for (const at of program.candidates(input)) values.add(at);
  }
  // With more than one way out, an early return may pass text that a test has found harmless.
  return replaces && program.returns(fn).length === 1;
}
