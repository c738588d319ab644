import { NONE } from '@bug-hunter/code-index/internal';
import { HOLE } from '../resolve/constants.js';
import type { Edge } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';

const SLOT = /%[sdjoO]|\{(\w*)\}/g;

/** The format that a call fills, and the positions or the keyword by which it names the value. */
function formatOf(
  { program, constants }: Resolution,
  { site, from, fromSteps, flow }: Edge,
): [format: number, key: string] {
  const values = program.arguments(site);
  const at = values.indexOf(from);
  // A list of tuples follows its format.
  if (fromSteps.length === 2) return [values[at - 1] ?? NONE, program.string(fromSteps[1] ?? NONE)];
  const named = program
    .operands(program.keywords(site))
    .find((entry) => program.operand(entry, 1) === from);
  const receiver = constants.definition(program.operand(site, 1));
  const isMethod = flow?.effect === 'fill' && program.isCall(receiver);
  const format = program.argument(isMethod ? receiver : site, 0);
  if (named !== undefined) return [format, program.text(named)];
  return [format, `${isMethod ? at : at - 1}`];
}

/** The texts before and after each slot that a call which formats puts the value in. */
export function slotsOf(r: Resolution, edge: Edge): [before: string, after: string][] {
  const [format, key] = formatOf(r, edge);
  if (format === NONE || format === edge.from) return [];
  const template = r.constants.template(format);
  const texts = template.split(SLOT).filter((_, at) => at % 2 === 0);
  let unnamed = 0;
  const keys = [...template.matchAll(SLOT)].map(([, name]) => (name ? name : `${unnamed++}`));
  const places = keys.flatMap((name, at) => (name === key ? [at + 1] : []));
  // A value that has no slot is put at the end.
  return (places.length > 0 ? places : [texts.length]).map((at) => [
    texts.slice(0, at).join(HOLE),
    texts[at] ?? '',
  ]);
}
