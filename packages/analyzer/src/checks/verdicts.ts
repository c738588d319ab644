import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../program/program.js';
import { conditionsOf } from '../program/structure.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';
import { isSurelySet } from './errors.js';

const MAX_PARTS = 40;

/** Whether a condition is computed from the result of `call`. */
function restsOn(program: Program, condition: number, call: number): boolean {
  const parts = new Set([program.origin(condition)]);
  for (const part of parts) {
    if (part === call) return true;
    if (parts.size > MAX_PARTS || program.op(part) === Op.Function) continue;
    for (const inner of program.operands(part))
      if (inner !== NONE) parts.add(program.origin(inner));
  }
  return false;
}

/** The values whose truth a condition tests. */
export function testedIn(program: Program, condition: number): number[] {
  const node = program.origin(condition);
  const isLogical = program.is(node, Op.Operator, /^(?:not|and|or)$/);
  return isLogical ? program.operands(node).flatMap((part) => testedIn(program, part)) : [node];
}

/** Whether `node` runs only after a branch on the result of `call`. An object is always true. */
export function followsVerdict(
  program: Program,
  node: number,
  call: number,
  givesObject: boolean,
): boolean {
  return conditionsOf(program, node)
    .flatMap((condition) => testedIn(program, condition))
    .some((part) => !(givesObject && part === call) && restsOn(program, part, call));
}

/** False for a value that is written so that it cannot have the outcome. */
export function mayGive(r: Resolution, value: number, outcome: boolean | undefined): boolean {
  const { program, constants } = r;
  const op = program.op(program.origin(value));
  if (outcome === false && r.language.returnsErrors && isSurelySet(r, value)) return false;
  if (outcome === undefined || op === Op.Read) return true;
  if (op === Op.New || (op === Op.Object && !r.language.hasPythonObjects)) return outcome;
  const text = constants.text(value);
  if (text !== undefined) return ['', '0', 'false', 'null'].includes(text) !== outcome;
  return outcome || op !== Op.Concat || constants.template(value).replaceAll(HOLE, '') === '';
}
