import { NONE, Op } from '@bug-hunter/code-index/internal';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';

const MAX_VALUES = 40;
/** The effects that keep the last character of their last argument. */
const KEEPS_END = /^(?:join-path|append-path|normalize)$/;

/** The values that the end of a text comes from. */
function endings(r: Resolution, node: number): number[] {
  const { program, calls, edges, constants } = r;
  const op = program.op(node);
  if (op === Op.Concat) return program.operands(node).slice(-1);
  if (op === Op.Member) return constants.fieldValues(program.operand(node, 0), program.name(node));
  if (op === Op.Parameter) {
    return calls.callers.get(program.owner(node)).map(({ site }) => calls.argumentFor(site, node));
  }
  if (op !== Op.Call) return program.choices(node) ?? [];
  const isKept = edges.into.get(node).some(({ flow }) => KEEPS_END.test(flow?.effect ?? ''));
  if (isKept) return program.arguments(node).slice(-1);
  if (program.spelling(node) === 'replace') return [program.argument(node, 1)];
  return calls.targets.get(node).flatMap(({ fn }) => program.returns(fn));
}

function endsWithSeparator(r: Resolution, value: number): boolean {
  const { program, constants, edges } = r;
  const seen = new Set([program.origin(value)]);
  for (const node of seen) {
    if (seen.size > MAX_VALUES) return false;
    if (/[/\\]$/.test(constants.template(node))) return true;
    // Python's `join(folder, '')` adds one.
    const appends = edges.into.get(node).some(({ flow }) => flow?.effect === 'append-path');
    if (appends && constants.text(program.arguments(node).at(-1) ?? NONE) === '') return true;
    for (const next of endings(r, node)) if (next !== NONE) seen.add(program.origin(next));
  }
  return false;
}

/** The text that a value is compared with. One that is made to end in a separator shows that `/`. */
export function comparedText(r: Resolution, value: number): string {
  const text = value === NONE ? HOLE : r.constants.template(value);
  if (text.endsWith('\\')) return `${text.slice(0, -1)}/`;
  return text.endsWith(HOLE) && value !== NONE && endsWithSeparator(r, value) ? `${text}/` : text;
}
