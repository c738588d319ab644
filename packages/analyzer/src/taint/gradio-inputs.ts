import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { Step } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import { UNREAD } from '../validation/rules-of-fields.js';
import type { Origin } from './policy.js';

type Holds = 'text' | 'file' | 'nothing' | 'unknown';

const MAX_NESTING = 3;
const MAX_COMPONENTS = 60;
const FILE_SHORTCUT = /^(?:file|files|image|audio|video)$/;
const PLAIN_SHORTCUT = /^(?:number|slider|checkbox|state)$/;

function heldBy(r: Resolution, component: number): Holds {
  const { constants, versions } = r;
  const is = (type: string): boolean => r.isA(component, type);
  const shortcut = constants.text(component) ?? '';
  if (is('GradioFile') || FILE_SHORTCUT.test(shortcut)) return 'file';
  // Before version 4, the server does not compare a value with the choices.
  const isChecked = is('GradioChoice') && versions.allowsBefore(component, 'gradio', 4) !== true;
  if (isChecked || is('GradioPlain') || PLAIN_SHORTCUT.test(shortcut)) return 'nothing';
  return is('GradioPart') || shortcut !== '' ? 'text' : 'unknown';
}

/** The components of a list in their order, with `NONE` for a part that is not written out. */
function componentsIn(r: Resolution, given: number, depth: number = 0): number[] {
  const { program, constants, pointsTo, api } = r;
  const list = constants.definition(given);
  const op = program.op(list);
  if (op === Op.String || pointsTo.has(list, api.type('GradioPart').token)) return [given];
  if (depth > MAX_NESTING || (op !== Op.Array && op !== Op.Concat)) return [NONE];
  return program
    .operands(list)
    .flatMap((part) => {
      if (op === Op.Concat) return componentsIn(r, part, depth + 1);
      return program.op(part) === Op.Spread
        ? componentsIn(r, program.operand(part, 0), depth + 1)
        : part;
    })
    .slice(0, MAX_COMPONENTS);
}

/** What the call that registers a handler gives the parameter at a position. */
function givenAt(r: Resolution, site: number, position: number): Holds {
  const { program, constants } = r;
  const isDecorator = (program.flag(site) & Flag.Decorates) !== 0;
  const call = isDecorator ? program.origin(program.operand(site, 0)) : site;
  const name = program.spelling(call);
  if (name === 'ChatInterface' && position < 2) return 'text';
  const field = name === 'ChatInterface' ? 'additional_inputs' : 'inputs';
  const placed = program.argument(call, name === 'on' ? 2 : 1);
  const [given = placed] = constants.field(program.keywords(call), field);
  if (given === NONE || constants.text(given) === 'null') return 'nothing';
  const at = name === 'ChatInterface' ? position - 2 : position;
  const components = componentsIn(r, given).slice(0, at + 1);
  if (components.includes(NONE)) return 'unknown';
  return at < components.length ? heldBy(r, components[at] ?? NONE) : 'nothing';
}

/** What is left of the input in a parameter of Gradio's, whose component says what it can hold. */
export function narrowedByComponent(
  r: Resolution,
  origin: Origin,
  steps: readonly number[],
): Origin | undefined {
  const fn = r.program.owner(origin.node);
  const held = r.library.handlers
    .filter(({ node }) => node === fn)
    .map(({ site }) => givenAt(r, site, r.calls.position(origin.node)));
  // An upload arrives as the path of a copy.
  if (steps.includes(Step.Content))
    return held.includes('file')
      ? { ...origin, row: { ...origin.row, channel: 'file' } }
      : undefined;
  if (held.includes('text')) return origin;
  // A value with fields is more often the session's state than what was typed.
  if (held.includes('unknown')) return steps.length > 0 ? { ...origin, known: UNREAD } : origin;
  return undefined;
}
