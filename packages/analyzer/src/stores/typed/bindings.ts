import { Op } from '@bug-hunter/code-index/internal';
import { Step } from '../../program/steps.js';
import type { Input } from '../../resolve/call-graph.js';
import { HOLE } from '../../resolve/constants.js';
import type { Resolution } from '../../resolve/resolution.js';
import type { Given } from '../operation.js';
import { readParameters } from '../parameters.js';
import { columnKey } from '../sql.js';
import type { Structs } from './structs.js';

const MAX_DEPTH = 12;

/** The text of a query without its comments, also behind a call that only rewrites its placeholders. */
export function textOf(r: Resolution, node: number): string {
  const { program, edges, constants } = r;
  let at = node;
  for (let hops = 0; hops < MAX_DEPTH; hops++) {
    const [edge, other] = edges.into.get(program.origin(at));
    if (!edge || other || edge.flow?.effect !== undefined) break;
    at = edge.from;
  }
  return constants.template(at).replace(/--.*/g, '').trim();
}

/** The values of a call one by one, as far as a spread list is written out. */
export function spreadOut(r: Resolution, values: readonly Input[], depth: number = 0): Input[] {
  const { program } = r;
  return values.flatMap((value) => {
    if (program.op(value.node) !== Op.Spread) return [value];
    const list = program.operand(value.node, 0);
    const made = program.origin(list);
    if (program.op(made) !== Op.Array || depth > MAX_DEPTH)
      return [{ node: list, steps: [Step.Element] }];
    const elements = program.operands(made).map((node) => ({ node, steps: [] }));
    return spreadOut(r, elements, depth + 1);
  });
}

/** The part of a struct or a map that goes by the name of a column. */
export function partsNamed(r: Resolution, structs: Structs, whole: Input, name: string): Input[] {
  const { program, constants, edges } = r;
  const [holder = whole.node] = constants.inside([whole.node], whole.steps);
  const types = structs.at(holder);
  const key = columnKey(name);
  const steps =
    types.length > 0
      ? types
          .flatMap((type) => structs.fieldsOf(type))
          .flatMap((field) => (field.column === key ? [field.name] : []))
      : edges
          .fieldsOf(holder)
          .flatMap(({ toSteps }) => toSteps.slice(0, 1))
          .filter((step) => columnKey(program.string(step)) === key);
  if (types.length + steps.length === 0) steps.push(program.intern(name));
  return [...new Set(steps)].map((step) => ({ node: whole.node, steps: [...whole.steps, step] }));
}

/** Gives each value the column of its placeholder in `text`. One that has none comes as a filter. */
export function bind(
  r: Resolution,
  structs: Structs,
  text: string,
  given: readonly Input[],
): (Given & { isFilter: boolean })[] {
  const values = spreadOut(r, given);
  const open = values.findIndex(({ steps }) => steps.includes(Step.Element));
  const placed = open < 0 ? values : values.slice(0, open);
  const met = new Set<number>();
  const bound = readParameters(text).flatMap(({ parameter, column, isFilter }) => {
    const isNamed = !/^\d/.test(parameter);
    const value = placed[isNamed ? 0 : Number(parameter)];
    if (!value) return [];
    met.add(value.node);
    const parts = isNamed ? partsNamed(r, structs, value, parameter) : [value];
    return parts.map((part) => ({ ...part, column: column || undefined, isFilter }));
  });
  const rest = values.filter(({ node }) => !met.has(node));
  return [...bound, ...rest.map((value) => ({ ...value, isFilter: true }))];
}

/** The arguments of `Where("owner_id = ?", id)` or `In("id", ids)`, each with its column. */
export function withColumns(r: Resolution, structs: Structs, values: readonly Input[]): Given[] {
  const [first, ...rest] = values;
  const text = first && rest.length > 0 ? textOf(r, first.node) : HOLE;
  if (!first || text === HOLE) return spreadOut(r, values);
  if (/^[\w.]+$/.test(text)) return spreadOut(r, rest).map((one) => ({ ...one, column: text }));
  return [first, ...bind(r, structs, text, rest)];
}
