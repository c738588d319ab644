import { NONE } from '@bug-hunter/code-index/internal';
import { HOLE } from '../resolve/constants.js';
import type { Edge } from '../resolve/edges.js';
import type { Resolution } from '../resolve/resolution.js';

const SLOT = /%[sdjoO]|\{(\w*)\}/g;
const VERB = /%[-+# 0-9.]{0,12}(?:\[(\d{1,2})\])?([a-zA-Z%])/g;

type Slot = [before: string, after: string];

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

/** The same for a format of verbs, which stands before the first value that its row names. */
function verbSlots(
  { program, constants }: Resolution,
  { site, from, flow }: Edge,
): Slot[] | undefined {
  const first = typeof flow?.from.base === 'object' ? flow.from.base.first : 1;
  const template = constants.text(program.argument(site, first - 1));
  const position = program.arguments(site).indexOf(from) - first;
  if (template === undefined) return undefined;
  const texts = template.split(VERB).filter((_, at) => at % 3 === 0);
  let next = 0;
  return [...template.matchAll(VERB)].flatMap(([, named, verb = ''], at): Slot[] => {
    if (verb === '%') return [];
    next = named ? Number(named) : next + 1;
    // The values of a list that is spread may stand in any slot.
    const holds = (position < 0 || position === next - 1) && 'svwcq'.includes(verb);
    const quote = verb === 'q' ? '"' : '';
    return holds ? [[texts.slice(0, at + 1).join(HOLE) + quote, texts[at + 1] ?? '']] : [];
  });
}

/** Each slot in which a call that formats puts the value as text. Nothing if the format is unknown. */
export function slotsOf(r: Resolution, edge: Edge): Slot[] | undefined {
  if (r.language.hasVerbs) return verbSlots(r, edge);
  const [format, key] = formatOf(r, edge);
  if (format === NONE || format === edge.from) return undefined;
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
