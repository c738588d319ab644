import { Flag } from '@bug-hunter/code-index/internal';
import { translatePattern } from '../regex/python-syntax.js';
import { HOLE } from '../resolve/constants.js';
import type { Entrance, Placeholder, Stage } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import { matching } from '../validation/rules-of-fields.js';
import { cleanedByRouter } from './cleaned-paths.js';
import { inputKey } from './input-keys.js';
import type { Origin } from './policy.js';

/** What middleware calls the rest of the chain. */
const NEXT = /^(?:handler|call_next)$/;
const NARROWEST_FIRST: readonly unknown[] = ['word', 'segment'];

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

/** Of the placeholders with one of these names in a handler's routes, the one that holds most. */
export function widest(
  routes: readonly Entrance[],
  ...names: (string | undefined)[]
): Placeholder | undefined {
  const width = ({ holds }: Placeholder): number => (NARROWEST_FIRST.indexOf(holds) + 3) % 3;
  const all = routes.flatMap(({ path }) =>
    path.placeholders.filter(({ name }) => names.includes(name)),
  );
  return all.sort((a, b) => width(b) - width(a))[0];
}

/** Whether the route also answers a path that starts with two slashes. */
function takesAnyPath({
  path: {
    text,
    placeholders: [first],
  },
}: Entrance): boolean {
  if (text.startsWith('/*') || text.startsWith(`/${HOLE}`)) return true;
  if (!first || !text.startsWith(`/{${first.name}}`)) return false;
  return typeof first.holds === 'object'
    ? /^\.[*+]/.test(first.holds.pattern)
    : first.holds === 'anything';
}

/** Whether some part of the route's path is the sender's to choose. */
function isOpen({ path: { text, placeholders } }: Entrance): boolean {
  return (
    text.includes('*') || text.includes(HOLE) || placeholders.some(({ holds }) => holds !== 'word')
  );
}

/** Whether the route starts with a written segment, also once a router has taken its own prefix off. */
function hasFixedStart({ program, constants }: Resolution, { site, path }: Entrance): boolean {
  const own = program.isCall(site) ? constants.text(program.argument(site, 0)) : undefined;
  return [own ?? '', path.text].every((text) => /^\/\w/.test(text));
}

/** Whether no path of the route has two slashes in a row. */
function hasNoGaps({ path: { text, placeholders } }: Entrance): boolean {
  const isClosed = !text.includes('*') && !text.includes(HOLE);
  return isClosed && placeholders.every(({ holds }) => NARROWEST_FIRST.includes(holds));
}

/** The routes whose handlers a function decorates, if it runs for no others. */
function wrappedBy({ program, entrances }: Resolution, node: number): Entrance[] {
  const fn = program.owner(node);
  const routes = entrances.runs(fn) ? [...entrances.reaching(node)] : [];
  const decorates = ({ functions, site, made }: Stage): boolean =>
    !functions.includes(fn) ||
    (made === site && program.isCall(site) && (program.flag(site) & Flag.Decorates) !== 0);
  return routes.every(({ chain }) => chain.every(decorates)) ? routes : [];
}

/** A handler sees only the URLs that match its route. Middleware sees any. */
function narrowedUrl(r: Resolution, origin: Origin): Origin | undefined {
  const { program, entrances, language } = r;
  const { node, row } = origin;
  const fn = program.owner(node);
  const handled = entrances.around(node);
  const routes = (handled.length > 0 ? handled : wrappedBy(r, node)).filter(
    ({ kind }) => kind === 'http',
  );
  const isMiddleware = entrances.runs(fn) || NEXT.test(program.text(program.argument(fn, 1)));
  const isAny = routes.length === 0 ? isMiddleware : routes.some(takesAnyPath);
  // The rows of Python's frameworks speak of a view.
  if (
    language.hasPythonObjects &&
    isAny &&
    row.cleans?.includes('redirect') &&
    row.removes === undefined
  )
    return { ...origin, row: { ...row, cleans: [] } };
  if (routes.length === 0 || isAny) return origin;
  if (/^(?:[pP]ath|pathname|path_info)$/.test(program.text(node)) && !routes.some(isOpen))
    return undefined;
  const isPath = /^(?:[pP]ath|pathname)$/.test(program.text(node));
  const shape = {
    hasFixedStart: routes.every((route) => hasFixedStart(r, route)),
    hasNoGaps: isPath && routes.every(hasNoGaps),
  };
  // Its start is the route's own, unless a router has taken that off.
  const isWhole =
    row.absolute !== true &&
    routes.every(({ path }) => !path.text.startsWith('/{')) &&
    (program.text(node) !== 'url' || !routes.some(isOpen));
  return isWhole && /url$/i.test(program.text(node))
    ? { ...origin, shape, known: matching({ source: '^/[^/\\\\]', flags: '' }) }
    : { ...origin, shape };
}

/** A request's path and its parameters hold what the route lets through. */
export function narrowedByRoute(r: Resolution, origin: Origin | undefined): Origin | undefined {
  const held = origin && heldByRoute(r, origin);
  return held && r.language.isTyped ? cleanedByRouter(r, held) : held;
}

function heldByRoute(r: Resolution, origin: Origin): Origin | undefined {
  const { node, fields, row } = origin;
  if (row.channel === 'url') return narrowedUrl(r, origin);
  if (row.channel !== 'params') return origin;
  // From 16.2 on, Next.js decodes the parameters of a page for this function.
  const isMetadata = r.program.text(r.program.owner(node)) === 'generateMetadata';
  if (isMetadata && r.versions.isAtLeast(node, 'next', 16, 2))
    return { ...origin, row: { ...row, cleans: [], removes: undefined } };
  const key = r.program.isCall(node) ? inputKey(r, origin) : fields[0];
  // A typed handler's parameters are often read by a helper.
  const routes = r.language.isTyped ? [...r.entrances.reaching(node)] : r.entrances.around(node);
  const placeholder = widest(routes, key);
  // Where a row does not say that a parameter is one segment, the framework decodes it.
  return row.cleans?.includes('path') || placeholder?.holds === 'word'
    ? heldBy(placeholder, origin)
    : origin;
}
