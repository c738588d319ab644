import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolution.js';

const PAIR = /(?:^|\s)([\w-]{1,40}):"([^"]{0,1000})"/g;

/** The parts of a field's tag by their keys, as in `json:"name" binding:"required"`. */
export function tagsOf({ program }: Resolution, field: number): ReadonlyMap<string, string> {
  const tag = program
    .annotationsOf(program.operand(field, 1))
    .find((at) => program.op(at) === Op.String);
  const pairs = tag === undefined ? [] : [...program.text(tag).matchAll(PAIR)];
  return new Map(pairs.map(([, key = '', value = '']) => [key, value]));
}

/** One declared field on the way into a value. */
export interface DeclaredField {
  /** The type that has it. */
  type: number;
  define: number;
  /** The way goes on into an element of it. */
  isEntered: boolean;
}

/** The fields that `steps` lead through, for as long as one declaration says what each is. */
export function fieldsAlong(
  r: Resolution,
  node: number,
  steps: readonly number[],
): DeclaredField[] {
  const { program, pointsTo, types } = r;
  const fields: DeclaredField[] = [];
  for (const step of steps) {
    if (pointsTo.isSaturated(node)) break;
    const found = types
      .typesOf(node)
      .map((type) => ({ type, define: types.field(type, step), isEntered: false }))
      .filter(({ define }) => define !== NONE);
    const [field] = found;
    const last = fields.at(-1);
    if (field) {
      if (found.some(({ define }) => define !== field.define)) break;
      fields.push(field);
      node = program.operand(field.define, 1);
      continue;
    }
    if (last) last.isEntered = true;
    const list = pointsTo
      .tokens(node)
      .find(
        (token) =>
          token >= 0 && program.op(token) === Op.Array && program.flag(token) === Flag.StandIn,
      );
    if (list === undefined) break;
    node = program.operand(list, 0);
  }
  return fields;
}
