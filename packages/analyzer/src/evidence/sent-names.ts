import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Entrance } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import { TAG_KEYS, fieldsAlong, sentName, tagsOf } from '../resolve/types/struct-fields.js';
import type { Fact } from '../taint/facts.js';
import type { Origin } from '../taint/policy.js';
import { isBinding } from '../validation/bound-structs.js';

type Row = Origin['row'];

/** Where a binder that takes any part of a request finds the field. */
function partFor(r: Resolution, define: number, row: Row, method: string | undefined): Row {
  if (!row.form) return row;
  const tags = tagsOf(r, define);
  const has = (part: string): boolean => TAG_KEYS[part]?.some((key) => tags.has(key)) ?? false;
  const isInBody = has('form') || tags.has('json');
  if (!isInBody && has('params')) return { ...row, channel: 'params', form: false };
  if (method === 'GET' || (!isInBody && has('query')))
    return { ...row, channel: 'query', form: false };
  return { ...row, form: has('form') };
}

/** The fact about the struct that the input is parsed into. */
function boundIn(
  { program, edges, types }: Resolution,
  origin: Origin,
  facts: readonly Fact[],
): Fact | undefined {
  if (program.op(origin.node) === Op.Parameter && origin.row.form) return facts[0];
  const at = facts.findIndex(
    ({ site = NONE, move }) =>
      move === 'library' &&
      program.arguments(site).some((given) =>
        edges
          .atPlace(given)
          ?.copies()
          .some((edge) => edge.site === site && isBinding(edge)),
      ),
  );
  const filled = at < 0 ? undefined : facts[at + 1];
  // A generic helper's value has its type only once it is returned.
  const isTyped = ({ node, path }: Fact): boolean =>
    path === filled?.path && types.typesOf(node).length > 0;
  return filled && facts.slice(at + 1).find(isTyped);
}

/** The input as it is sent, where a struct's tags say that. */
export function asSent(
  r: Resolution,
  origin: Origin,
  facts: readonly Fact[],
  entrance: Entrance | undefined,
): { row: Row; fields: string[] } | undefined {
  const { record, form, channel } = origin.row;
  const isWhole = record ?? (!form && (channel === 'body' || channel === 'message'));
  const bound = r.language.isTyped && isWhole ? boundIn(r, origin, facts) : undefined;
  const declared = bound ? fieldsAlong(r, bound.node, bound.path.steps()) : [];
  const named = declared.filter(({ define }) => r.program.flag(define) !== Flag.Embedded);
  const [first] = named;
  if (!first) return undefined;
  const row = partFor(r, first.define, origin.row, entrance?.method);
  return { row, fields: named.map(({ define }) => sentName(r, define, row)) };
}
