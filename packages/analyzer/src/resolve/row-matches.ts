import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { ApiNode } from '../models/api-graph.js';
import { FILLING, ITERATED } from '../models/selector.js';
import type { ModelRow } from '../models/schema.js';
import { MultiMap } from '../program/multi-map.js';
import { CONTENT, Step, stepOf } from '../program/steps.js';
import type { Resolution } from './resolution.js';

const MAX_FIELD_DEPTH = 3;
const OF_CALLS: readonly ModelRow['type'][] = ['flow', 'sanitizer', 'guard', 'read', 'write'];

/** The values that are written to a field of `node`, or to any for a step that names none. */
function fieldsAt({ program, constants, edges }: Resolution, node: number, step: number): number[] {
  if (step >= 0) return constants.fieldValues(node, step);
  if (step === Step.Content) return [node];
  const made = constants.definition(node);
  if (program.op(made) === Op.Array) return program.operands(made);
  return (edges.atPlace(made)?.visibleTo(step) ?? []).map(({ from }) => from);
}

/** The nodes at which each selector's value appears in the program. */
function valuesOfSelectors(r: Resolution): MultiMap<ApiNode, number> {
  const { program, pointsTo, api, library } = r;
  const values = new MultiMap<ApiNode, number>();
  for (let node = 0; node < program.size; node++) {
    const isField = program.op(node) === Op.Member;
    const loop = isField ? program.origin(program.operand(node, 0)) : node;
    for (const token of program.isElement(loop) ? pointsTo.tokens(program.operand(loop, 0)) : []) {
      const iterated = token < 0 ? api.node(token).members.get(ITERATED) : undefined;
      const selector = isField ? iterated?.members.get(program.text(node)) : iterated;
      if (selector) values.add(selector, node);
    }
    if (program.origin(node) !== node) continue;
    for (const token of pointsTo.tokens(node)) {
      if (token >= 0) continue;
      values.add(api.node(token), node);
      const content = api.node(token).members.get(CONTENT);
      if (content) values.add(content, node);
    }
  }
  for (const [node, selector] of library.filled) values.add(selector, node);
  const hand = (selector: ApiNode, node: number, depth: number): void => {
    values.add(selector, node);
    if (depth === MAX_FIELD_DEPTH) return;
    for (const [name, field] of selector.members) {
      for (const value of fieldsAt(r, node, stepOf(program, name))) {
        for (const inner of [field, ...field.aliases]) hand(inner, value, depth + 1);
      }
    }
  };
  for (const [selector, given] of library.handed) {
    for (const [node, site] of given) {
      if (node < program.size) hand(selector, node, 0);
      else if (site !== NONE || pointsTo.tokens(node).length > 0)
        values.add(selector, site === NONE ? Math.max(0, ...pointsTo.tokens(node)) : site);
    }
  }
  return values;
}

/** The nodes that each row of the models says something about. */
export function rowMatches(r: Resolution): MultiMap<ModelRow, number> {
  const { program, library } = r;
  const matches = new MultiMap<ModelRow, number>();
  for (const [row, nodes] of library.conventions.entries()) {
    for (const node of nodes) matches.add(row, node);
  }
  for (const [selector, nodes] of valuesOfSelectors(r).entries()) {
    const rows = selector.rows.filter(({ type }) => type !== 'sink' && !OF_CALLS.includes(type));
    for (const row of rows) for (const node of nodes) matches.add(row, node);
  }
  for (const [selector, sites] of library.called.entries()) {
    const rows = selector.rows.filter(({ type }) => type === 'access' || OF_CALLS.includes(type));
    const filling = selector.result?.members.get(FILLING)?.rows ?? [];
    for (const row of [...rows, ...filling]) for (const site of sites) matches.add(row, site);
  }
  for (const [, sinks] of library.sinks.entries()) {
    for (const { row, node, steps, site, byName } of sinks) {
      if (node >= program.size || (byName && r.isOutranked(site))) continue;
      const held = steps.reduce(
        (holders, step) => holders.flatMap((at) => fieldsAt(r, at, step)),
        [node],
      );
      for (const value of held) matches.add(row, value);
    }
  }
  return matches;
}
