import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { RowOf } from '../../models/schema.js';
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

/** The keys of a tag that name a field in each part of a request, the likeliest first. */
export const TAG_KEYS: Readonly<Record<string, readonly string[]>> = {
  query: ['query', 'form', 'schema'],
  form: ['form', 'schema'],
  params: ['uri', 'param', 'params'],
  header: ['header', 'reqHeader'],
};

/** The name that a field is sent by in one part of a request. */
export function sentName(
  r: Resolution,
  define: number,
  { channel, form }: Pick<RowOf<'source'>, 'channel' | 'form'>,
): string {
  const tags = tagsOf(r, define);
  const keys = TAG_KEYS[form ? 'form' : channel] ?? ['json', 'form', 'query', 'xml', 'yaml'];
  const names = keys.map((key) => tags.get(key)?.split(',')[0]);
  return names.find((name) => name && name !== '-') ?? r.program.text(define);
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
