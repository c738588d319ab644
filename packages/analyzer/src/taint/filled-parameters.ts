import { Flag, Op } from '@bug-hunter/code-index/internal';
import { Step } from '../program/steps.js';
import type { Resolution } from '../resolve/resolution.js';
import { endpointOf } from '../routes/endpoint.js';
import { placeholdersOf } from '../routes/placeholders.js';
import { classesOf, declaredValues } from '../validation/classes.js';
import type { Path } from './paths.js';
import type { Origin } from './policy.js';

const MAX_NESTING = 4;

/** Whether the classes that a value is declared as give it free text at `steps`. */
function holdsText(
  r: Resolution,
  holder: number,
  steps: readonly number[],
  depth: number,
): boolean {
  const { program, heap } = r;
  const classes = classesOf(r, holder);
  const [step, ...rest] = steps;
  if (classes.length === 0 || depth > MAX_NESTING) return true;
  if (step === undefined || step < 0) return step !== undefined;
  return declaredValues(r, classes, step)
    .map((value) => program.origin(value))
    .filter((value) => program.op(value) !== Op.Operator && !heap.isFunction(value))
    .some((value) => holdsText(r, value, rest, depth + 1));
}

/** A route parameter that is taken for one segment holds what its placeholder lets through. */
export function narrowedByRoute(r: Resolution, origin: Origin | undefined): Origin | undefined {
  if (origin?.row.channel !== 'params' || !origin.row.cleans?.includes('path')) return origin;
  const { path = '' } = endpointOf(r, origin.node);
  const { node, fields } = origin;
  const key = r.program.isCall(node) ? r.constants.text(r.program.argument(node, 0)) : fields[0];
  const holds = placeholdersOf(path).find(({ name }) => name === key)?.holds;
  if (holds === 'word') return undefined;
  return holds === 'anything' ? { ...origin, row: { ...origin.row, cleans: [] } } : origin;
}

/**
 * The input in a parameter that a framework fills by its name. Its declared type, and the
 * placeholder of that name in the route, say how much of a request it can hold.
 */
export function filledParameter(r: Resolution, node: number, path: Path): Origin | undefined {
  const { program, library } = r;
  const row = library.filled.get(node)?.source;
  const steps = path.steps();
  if (!row || program.flag(node) === Flag.Scalar || steps.includes(Step.Result)) return undefined;
  // The code names the keys of a model and of `**kwargs`.
  const isDeclared = program.flag(node) === Flag.Keywords || classesOf(r, node).length > 0;
  if (isDeclared && steps[0] === Step.Key) return undefined;
  const fields = steps.map((step) => program.string(step));
  const isNamed = program.flag(node) !== Flag.Keywords;
  // Only a route's own placeholders arrive as `**kwargs`.
  if (!isNamed && row.channel !== 'params') return undefined;
  const name = isNamed ? program.text(node) : fields[0];
  const { path: route } = endpointOf(r, node);
  const placeholder = placeholdersOf(route ?? '').find((at) => at.name === name);
  if (placeholder?.holds === 'word') return undefined;
  const named = isNamed ? [program.text(node), ...fields] : fields;
  if (placeholder || row.channel === 'params') {
    // Beside the route's own, a handler is given what its decorators add.
    if (!placeholder && route !== undefined) return undefined;
    const cleans = placeholder?.holds === 'anything' ? [] : (['path', 'redirect'] as const);
    return { node, row: { ...row, channel: 'params', cleans: [...cleans] }, fields: named };
  }
  if (classesOf(r, node).length === 0) return { node, row, fields: named };
  const body = { ...row, channel: 'body', record: true, flat: true } as const;
  return holdsText(r, node, steps, 0) ? { node, row: body, fields } : undefined;
}
