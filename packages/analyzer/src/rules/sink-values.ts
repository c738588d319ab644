import { Op } from '@bug-hunter/code-index/internal';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';

/** The expressions that a sink may be given, looking through fields, defaults and lists. */
export function valuesAt({ program, constants }: Resolution, { node, steps }: Sink): number[] {
  const made = (at: number): number[] =>
    program
      .candidates(at)
      .flatMap((candidate) => program.candidates(constants.definition(candidate)));
  return steps
    .reduce((holders, step) => holders.flatMap((at) => constants.fieldValues(at, step)), [node])
    .flatMap(made)
    .flatMap((at) => (program.op(at) === Op.Array ? program.operands(at).flatMap(made) : [at]));
}
