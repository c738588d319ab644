import { Flag, Op } from '@bug-hunter/code-index/internal';
import type { Knowledge } from '../checks/knowledge.js';
import { segment } from '../models/rows.js';
import { Step, namesField } from '../program/steps.js';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';
import { isOpen } from '../resolve/selection.js';
import { classesOf, declaredValues } from '../validation/classes.js';
import { narrowedByComponent } from './gradio-inputs.js';
import { vettedByClass } from '../validation/decorated.js';
import { SAFE } from '../validation/rules-of-fields.js';
import type { Path } from './paths.js';
import type { Origin } from './policy.js';
import { heldBy, widest } from './route-inputs.js';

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

/** What a library's model, such as Pydantic's, lets into a field when `site` makes it from a mapping. */
export function keptByModel(r: Resolution, site: number, path: Path): Knowledge | undefined {
  const classes = path.head >= 0 && isOpen(r.program, site) ? classesOf(r, site) : [];
  const isDeclared = declaredValues(r, classes, path.head).length > 0;
  if (!isDeclared || classes.every((own) => r.heap.libraryParents(own).length === 0))
    return undefined;
  if (!holdsText(r, site, path.steps(), 0)) return SAFE;
  return vettedByClass(r, site, path.names(r.program));
}

/**
 * The input in a parameter that a framework fills by its name. Its declared type, and the
 * placeholder of that name in the route, say how much of a request it can hold.
 */
export function filledParameter(r: Resolution, node: number, path: Path): Origin | undefined {
  const { program, library, calls } = r;
  const row = library.filled.get(node)?.source;
  const steps = path.steps();
  if (!row || program.flag(node) === Flag.Scalar || steps.includes(Step.Result)) return undefined;
  // The code names the keys of a model and of `**kwargs`.
  const isDeclared = program.flag(node) === Flag.Keywords || classesOf(r, node).length > 0;
  if (isDeclared && steps[0] === Step.Key) return undefined;
  const fields = path.names(program);
  const isNamed = program.flag(node) !== Flag.Keywords;
  // Only a route's own placeholders arrive as `**kwargs`, unless the row says otherwise.
  if (!isNamed && row.channel !== 'params' && !row.kwargs) return undefined;
  const name = isNamed ? program.text(node) : fields[0];
  if (row.route.startsWith('#GradioHandler'))
    return narrowedByComponent(r, { node, row, fields: [program.text(node), ...fields] }, steps);
  const routes = r.entrances.around(node);
  // Groups with no name fill the parameters after the request.
  const position = isNamed ? `${calls.position(node) - 1}` : undefined;
  const placeholder = widest(routes, name, position);
  const named = isNamed ? [placeholder?.name ?? program.text(node), ...fields] : fields;
  if (placeholder || row.channel === 'params') {
    // It is text, and has no fields.
    if (namesField(program, steps[isNamed ? 0 : 1])) return undefined;
    // Beside the route's own, a handler is given what its decorators add.
    if (!placeholder && routes.some(({ path }) => !path.text.includes(HOLE))) return undefined;
    return heldBy(placeholder, { node, row: { ...row, ...segment(row.route) }, fields: named });
  }
  if (classesOf(r, node).length === 0) return { node, row, fields: named };
  const channel = row.channel === 'agent' ? row.channel : 'body';
  const body = { ...row, channel, record: true, flat: true } as const;
  return holdsText(r, node, steps, 0) ? { node, row: body, fields } : undefined;
}
