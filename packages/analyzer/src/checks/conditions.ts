import { Op } from '@bug-hunter/code-index/internal';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Knowledge } from './knowledge.js';

/** What the readers of helpers and loops ask about the conditions inside them. */
export interface Conditions {
  readonly isTooDeep: boolean;
  /** What it shows that a value is true, or false. */
  truth(node: number, outcome: boolean): Knowledge | undefined;
  /** What the guards from `inner` up to `outer` show. */
  between(inner: number, outer: number): Knowledge | undefined;
  /** What the loops and look-ups that its function has got past show at a node. */
  passedBefore(node: number): (Knowledge | undefined)[];
  /** Reads what a node shows only once, and within the limits on depth and size. */
  remember(
    node: number,
    outcome: boolean | undefined,
    read: () => Knowledge | undefined,
  ): Knowledge | undefined;
}

/** False for a value that is written so that it cannot have the outcome. */
export function mayGive(r: Resolution, value: number, outcome: boolean | undefined): boolean {
  const { program, constants } = r;
  const op = program.op(program.origin(value));
  if (outcome === undefined || op === Op.Read) return true;
  if (op === Op.New || (op === Op.Object && !r.language.hasPythonObjects)) return outcome;
  const text = constants.text(value);
  if (text !== undefined) return ['', '0', 'false', 'null'].includes(text) !== outcome;
  return outcome || op !== Op.Concat || constants.template(value).replaceAll(HOLE, '') === '';
}
