import { translatePattern } from '../regex/python-syntax.js';
import type { Resolution } from '../resolve/resolution.js';
import { endpointOf } from '../routes/endpoint.js';
import { placeholdersOf, type Placeholder } from '../routes/placeholders.js';
import { matching } from '../validation/rules-of-fields.js';
import type { Origin } from './policy.js';

/** What middleware calls the rest of the chain. */
const NEXT = /^(?:handler|call_next)$/;

/** The input that a placeholder lets through, given what one segment of a path does. */
export function heldBy(placeholder: Placeholder | undefined, segment: Origin): Origin | undefined {
  const { holds = 'segment' } = placeholder ?? {};
  if (holds === 'word') return undefined;
  if (holds === 'segment') return segment;
  const open = { ...segment, row: { ...segment.row, cleans: [], removes: undefined } };
  if (holds === 'anything') return open;
  const pattern =
    holds === 'unknown' ? undefined : translatePattern(`^(?:${holds.pattern})\\Z`, '');
  return { ...open, known: matching(pattern) };
}

/** Whether the code at `node` also answers a path like `//host`, which a browser takes for a URL. */
function takesAnyPath(r: Resolution, node: number): boolean {
  const { program } = r;
  if (NEXT.test(program.text(program.argument(program.owner(node), 1)))) return true;
  const { path = '' } = endpointOf(r, node);
  const [first] = placeholdersOf(path);
  if (!first || !path.startsWith(`/${first.text}`)) return false;
  return typeof first.holds === 'object'
    ? /^\.[*+]/.test(first.holds.pattern)
    : first.holds === 'anything';
}

/** A request's path and its parameters hold what the route lets through. */
export function narrowedByRoute(r: Resolution, origin: Origin | undefined): Origin | undefined {
  if (!origin) return undefined;
  const { node, fields, row } = origin;
  if (row.channel === 'url' && row.cleans?.includes('redirect') && row.removes === undefined)
    return takesAnyPath(r, node) ? { ...origin, row: { ...row, cleans: [] } } : origin;
  if (row.channel !== 'params' || !row.cleans?.includes('path')) return origin;
  const key = r.program.isCall(node) ? r.constants.text(r.program.argument(node, 0)) : fields[0];
  const placeholders = placeholdersOf(endpointOf(r, node).path ?? '');
  return heldBy(
    placeholders.find(({ name }) => name === key),
    origin,
  );
}
