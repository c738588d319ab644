import { NONE, Op } from '@bug-hunter/code-index/internal';
import { HOLE } from '../resolve/constants.js';
import type { Resolution } from '../resolve/resolution.js';

const MAX_VALUES = 40;
/** The effects that keep the last character of their last argument. */
const KEEPS_END = /^(?:join-path|append-path|normalize)$/;
const ORIGIN = /origin$|(?:base|app|site|web|frontend|client|public|server)_?url$/i;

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
  if (/^(?:str|String)$/.test(program.spelling(node))) return program.arguments(node);
  if (program.spelling(node) === 'replace') return [program.argument(node, 1)];
  return calls.resultsOf(node);
}

function someEnding(r: Resolution, value: number, fits: (node: number) => boolean): boolean {
  const { program } = r;
  const seen = new Set(value === NONE ? [] : [program.origin(value)]);
  for (const node of seen) {
    if (seen.size > MAX_VALUES) return false;
    if (fits(node)) return true;
    for (const next of endings(r, node)) if (next !== NONE) seen.add(program.origin(next));
  }
  return false;
}

function endsWithSeparator(r: Resolution, value: number): boolean {
  const { program, constants, edges } = r;
  return someEnding(r, value, (node) => {
    if (/[/\\]$/.test(constants.template(node))) return true;
    // Python's `join(folder, '')` adds one.
    const appends = edges.into.get(node).some(({ flow }) => flow?.effect === 'append-path');
    return appends && constants.text(program.arguments(node).at(-1) ?? NONE) === '';
  });
}

/** Whether a value is a site's address, which people write with no last slash. */
export function isOrigin(r: Resolution, value: number): boolean {
  const isNamed = (node: number): boolean => ORIGIN.test(r.program.spelling(node));
  // The `base_url` of a request has a path.
  const isOfRequest = /^request$/.test(
    r.program.spelling(r.program.operand(r.program.origin(value), 0)),
  );
  return (
    /:\/\/\0$/.test(r.constants.template(value)) ||
    (!isOfRequest && (isNamed(value) || someEnding(r, value, isNamed)))
  );
}

/** The text that a value is compared with. One that is made to end in a separator shows that `/`. */
export function comparedText(r: Resolution, value: number): string {
  const text = value === NONE ? HOLE : r.constants.template(value);
  if (text.endsWith('\\')) return `${text.slice(0, -1)}/`;
  return text.endsWith(HOLE) && value !== NONE && endsWithSeparator(r, value) ? `${text}/` : text;
}
