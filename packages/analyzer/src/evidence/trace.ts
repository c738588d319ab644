import { NONE, Op } from '@bug-hunter/code-index/internal';
import type { TraceStep } from '@bug-hunter/contracts/internal';
import { decoratorsOf } from '../program/annotations.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Fact } from '../taint/facts.js';
import type { Origin } from '../taint/policy.js';
import { inputKey, keyArgument } from '../taint/input-keys.js';
import type { Locator } from './locator.js';

/** The argument that names an input, looking through the helpers that the flow returns from. */
function givenKey(r: Resolution, source: number, facts: readonly Fact[]): number {
  const { program, calls } = r;
  let key = program.origin(keyArgument(r, source));
  for (const { node } of facts) {
    if (program.op(key) !== Op.Parameter) break;
    if (calls.targets.get(node).some(({ fn }) => fn === program.owner(key)))
      key = program.origin(calls.argumentFor(node, key));
  }
  return key;
}

/** The expression that reads the source, such as `req.query.name`, and the fields that it names. */
export function readOfSource(
  r: Resolution,
  origin: Origin,
  facts: readonly Fact[],
): { node: number; fields: string[] } {
  const { program, constants, library } = r;
  let { node } = origin;
  const fields = origin.fields.filter((field) => field !== '');
  const call = program.op(node) === Op.Parameter ? (decoratorsOf(program, node)[0] ?? NONE) : node;
  let key = program.isCall(call) ? constants.text(program.argument(call, 0)) : undefined;
  if (r.language.isTyped) key = inputKey(r, origin, givenKey(r, origin.node, facts));
  // A marker that is a parameter's default holds that default, and not the input's name.
  if (r.language.namesInputs && program.op(node) === Op.Parameter) {
    const alias = program.isCall(call) ? constants.text(program.keyword(call, 'alias')) : undefined;
    const own = program.text(node);
    const isNamed = library.filled.has(node) ? fields.length === 0 : call !== NONE;
    if (alias !== undefined && fields[0] === own) fields[0] = alias;
    const sent = origin.row.channel === 'header' ? own.replaceAll('_', '-') : own;
    key = isNamed ? (alias ?? sent) : undefined;
  }
  if (key !== undefined && !origin.row.record) fields.unshift(key);
  let isRead = program.op(node) !== Op.Parameter;
  for (const fact of facts) {
    const op = program.op(fact.node);
    if (isRead && fact.node !== node && op !== Op.Member) break;
    if (!isRead && fact.move === 'argument') break;
    if (op !== Op.Member) continue;
    node = fact.node;
    isRead = true;
  }
  if (fields.length > 0) return { node, fields };
  // `searchParams.get('name')` names its field only further on.
  const getter = facts.find(
    ({ site = NONE, move }) => move === 'library' && program.spelling(site) === 'get',
  );
  const name = constants.text(program.argument(getter?.site ?? NONE, 0));
  return { node, fields: name === undefined ? [] : [name] };
}

function note({ program }: Resolution, locator: Locator, fact: Fact): string | undefined {
  const site = fact.site ?? NONE;
  const called = (name: string): string => (name === '' ? 'a function' : `${name}()`);
  switch (fact.move) {
    case 'argument':
      return `passed to ${called(program.spelling(site))}`;
    case 'return':
      return `returned from ${called(program.text(site))}`;
    case 'throw':
      return 'thrown as an error';
    case 'concat':
      return 'joined with other text';
    case 'library':
      return fact.doubt
        ? `may pass through ${locator.quote(program.operand(site, 0))}()`
        : undefined;
    case 'store':
      return program.op(site) === Op.Store && program.text(site) !== 'exports'
        ? `stored in the field ${program.text(site)}`
        : undefined;
    default:
      return undefined;
  }
}

/** The steps that a reader needs between a source and a sink: at most one for each line. */
export function middleSteps(
  r: Resolution,
  locator: Locator,
  facts: readonly Fact[],
  source: TraceStep,
  sink: TraceStep,
): TraceStep[] {
  const line = ({ location }: TraceStep): string => `${location.startLine} ${location.file}`;
  const steps: TraceStep[] = [];
  for (const fact of facts) {
    const text = note(r, locator, fact);
    if (text === undefined) continue;
    const step = locator.step('step', fact.node, text);
    if (line(step) !== line(steps.at(-1) ?? source)) steps.push(step);
  }
  const last = steps.at(-1);
  return last && line(last) === line(sink) ? steps.slice(0, -1) : steps;
}

/** A sink that the trace goes on from. */
export const asStep = (step: TraceStep): TraceStep =>
  step.role === 'sink' ? { ...step, role: 'step' } : step;
