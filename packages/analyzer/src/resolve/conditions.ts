import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { Condition } from '../models/selector.js';
import type { Program } from '../program/program.js';
import type { Resolution } from './resolution.js';
import { isOpen, select } from './selection.js';

const PLAIN: readonly Op[] = [Op.String, Op.Number, Op.Literal, Op.Concat, Op.Function];

/** Whether all the fields of a value show where it is made. */
function isWrittenOut({ program, edges }: Resolution, node: number): boolean {
  const made = program.origin(node);
  const op = program.op(made);
  if (op === Op.Object) return !edges.atPlace(made)?.copies().length;
  return op === Op.Array || PLAIN.includes(op);
}

/** The name of an argument that the call may pass through `**options`. */
function splatted(program: Program, { arguments: selection }: Condition, site: number): number {
  const { keyword } = selection;
  const isPossible = keyword !== undefined && isOpen(program, site);
  return isPossible && select(program, site, selection).length === 0
    ? program.intern(keyword)
    : NONE;
}

/** Whether the answer rests on an object that is made elsewhere, and so must wait for identities. */
export function mustWait(r: Resolution, condition: Condition, site: number): boolean {
  if (splatted(r.program, condition, site) !== NONE) return true;
  if (condition.field === undefined) return false;
  return !select(r.program, site, condition.arguments).every((node) => isWrittenOut(r, node));
}

export function holds(r: Resolution, condition: Condition, site: number): boolean {
  const { program, constants } = r;
  const { field, values, negated } = condition;
  const name = splatted(program, condition, site);
  const given =
    name === NONE
      ? select(program, site, condition.arguments)
      : constants.fieldValues(program.keywords(site), name);
  const isMet = given
    .flatMap((node) => (field ? constants.field(node, field) : [node]))
    .some((node) => {
      const text = constants.text(node);
      if (!values) return text !== 'false' && text !== 'null';
      const spellings =
        text === undefined
          ? [node, constants.definition(node)].map((at) => program.spelling(at))
          : [];
      return [text, ...spellings.filter(Boolean)].some((spelled) =>
        values.some((value) => value.toLowerCase() === spelled?.toLowerCase()),
      );
    });
  return isMet !== negated;
}
