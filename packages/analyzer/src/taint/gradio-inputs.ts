import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import { Step } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Origin } from './policy.js';

type Holds = 'text' | 'file' | 'nothing';

const FILE_SHORTCUT = /^(?:file|files|image|audio|video)$/;
const PLAIN_SHORTCUT = /^(?:number|slider|checkbox|state)$/;

function heldBy(r: Resolution, component: number): Holds {
  const { api, pointsTo, constants, versions } = r;
  const is = (type: string): boolean => pointsTo.tokens(component).includes(api.type(type).token);
  const shortcut = constants.text(component) ?? '';
  if (is('GradioFile') || FILE_SHORTCUT.test(shortcut)) return 'file';
  // Before version 4, the server does not compare a value with the choices.
  const isChecked = is('GradioChoice') && versions.allowsBefore(component, 'gradio', 4) !== true;
  return isChecked || is('GradioPlain') || PLAIN_SHORTCUT.test(shortcut) ? 'nothing' : 'text';
}

/** What the call that registers a handler gives the parameter at a position. */
function givenAt(r: Resolution, site: number, position: number): Holds {
  const { program, constants } = r;
  const isDecorator = (program.flag(site) & Flag.Decorates) !== 0;
  const call = isDecorator ? program.origin(program.operand(site, 0)) : site;
  const name = program.spelling(call);
  if (name === 'ChatInterface' && position < 2) return 'text';
  const field = program.intern(name === 'ChatInterface' ? 'additional_inputs' : 'inputs');
  const [given = program.argument(call, name === 'on' ? 2 : 1)] = constants.fieldValues(
    program.keywords(call),
    field,
  );
  if (given === NONE || constants.text(given) === 'null') return 'nothing';
  const at = name === 'ChatInterface' ? position - 2 : position;
  const list = constants.definition(given);
  if (program.op(list) === Op.Array) {
    const elements = program.operands(list).slice(0, at + 1);
    if (elements.some((one) => program.op(one) === Op.Spread)) return 'text';
    return at < elements.length ? heldBy(r, elements[at] ?? NONE) : 'nothing';
  }
  const isOne = r.pointsTo.tokens(given).includes(r.api.type('GradioPart').token);
  return at === 0 ? heldBy(r, given) : isOne || program.op(list) === Op.String ? 'nothing' : 'text';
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
  if (!steps.includes(Step.Content)) return held.includes('text') ? origin : undefined;
  // An upload arrives as the path of a copy.
  return held.includes('file') ? { ...origin, row: { ...origin.row, channel: 'file' } } : undefined;
}
