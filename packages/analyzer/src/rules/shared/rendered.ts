import { Branch, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Program } from '../../program/program.js';
import { HOLE } from '../../resolve/constants.js';
import type { Entrance } from '../../resolve/entrances.js';
import type { Mark, Sink } from '../../resolve/library-uses.js';
import type { Resolution } from '../../resolve/resolution.js';
import { valuesAt } from './sinks.js';

const MAX_CALLERS = 3;
/** A field of a server-sent event. */
const EVENT = /^(?:data|event|id|retry):[^]*\n$/;

/** Whether a content type is set on every way to `at`: in its own function, or by a helper that is handed the response. */
function isSetFor(
  { program, calls, places }: Resolution,
  { node, site }: Mark,
  at: number,
): boolean {
  // A decorator's mark is on the method that it applies to.
  const fn = program.op(node) === Op.Function ? node : program.owner(site);
  if (program.isInside(at, fn)) return program.isUnder(at, program.guard(site));
  const response = places.root(places.of(program.operand(site, program.isCall(site) ? 1 : 0)));
  if (!program.isParameterOf(response, fn)) return false;
  if (!isUnconditional(program, site)) return false;
  return calls.callers
    .get(fn)
    .some(
      (call) =>
        call.kind === 'direct' &&
        call.site < at &&
        program.isInside(at, program.owner(call.site)) &&
        program.isUnder(at, program.guard(call.site)),
    );
}

function isUnconditional(program: Program, node: number): boolean {
  const fn = program.owner(node);
  for (let guard = program.guard(node); guard > fn; guard = program.guard(guard))
    if (program.op(guard) !== Op.Guard || program.flag(guard) !== Branch.Completed) return false;
  return true;
}

/** A library's constant, such as `MIMETextHTML`, says the type by its name. */
function typeNamed({ program, constants }: Resolution, node: number): string {
  const made = constants.definition(node);
  return program.is(made, Op.Member, /^MIME[A-Z]/) ? program.text(made) : constants.template(node);
}

/** The types that are set on the way to `at`: near it, by each of its callers, or by each route's middleware. */
export function typesAt(r: Resolution, at: number, depth: number = 0): string[] {
  const { program, library, calls, entrances } = r;
  const marks = library.marks.get('content-type');
  const typesOf = (set: readonly Mark[]): string[] => set.map((mark) => typeNamed(r, mark.node));
  const own = marks.filter((mark) => isSetFor(r, mark, at));
  if (own.length > 0 || marks.length === 0 || depth > MAX_CALLERS) return typesOf(own);
  const fn = program.owner(at);
  const types: string[] = [];
  const ofStages = ({ chain }: Entrance): Mark[] =>
    marks.filter(
      ({ site }) =>
        chain.some(({ functions }) => functions.includes(program.owner(site))) &&
        isUnconditional(program, site),
    );
  for (const way of entrances.runs(fn) ? entrances.around(at) : calls.callers.get(fn)) {
    const set = 'chain' in way ? typesOf(ofStages(way)) : typesAt(r, way.site, depth + 1);
    if (set.length === 0) return [];
    types.push(...set);
  }
  return types;
}

/** Whether a write is one of a stream of events, which any code of the route may have opened. */
function isEvent({ library, constants, entrances }: Resolution, { node, row }: Sink): boolean {
  if (EVENT.test(constants.template(node))) return true;
  const routes = row.route.includes('.write') ? [...entrances.reaching(node)] : [];
  const opens = ({ node: type, site }: Mark, route: Entrance): boolean =>
    constants.template(type).includes('event-stream') && entrances.reaching(site).has(route);
  const marks = library.marks.get('content-type');
  return routes.length > 0 && routes.every((route) => marks.some((mark) => opens(mark, route)));
}

/** Whether a browser would render the response, going by the content types set near the sink. */
export function isRendered(r: Resolution, sink: Sink): boolean {
  const { program, constants, uses } = r;
  const { site, node, row } = sink;
  if (row.variety === 'written-markup') return constants.template(node).includes('<');
  if (row.variety === 'plugins') {
    const given = {
      ...sink,
      node: program.argument(site, 0),
      steps: [program.intern('rehypePlugins')],
    };
    const plugins = valuesAt(r, given)
      .map((at) => `${program.text(at)} ${program.text(program.origin(program.operand(at, 0)))}`)
      .join();
    return /rehype-?raw/i.test(plugins) && !/saniti[sz]e|harden/i.test(plugins);
  }
  // These give the plain text of a `Markup`.
  if (row.variety === 'raw' && program.isCall(site))
    return !uses.of(site).some((user) => /^(?:unescape|striptags)$/.test(program.text(user)));
  if (!row.variety?.endsWith('response')) return true;
  const types = typesAt(r, site === NONE ? node : site);
  if (types.some((type) => /^attachment(?:;|$)/.test(type))) return false;
  if (types.some((type) => /html|svg/i.test(type))) return true;
  const isUnknown = types.length > 0 && types.every((type) => type === HOLE);
  if (isUnknown) return /^\s*<[a-z!]/i.test(constants.template(node));
  if (types.length > 0 || row.variety === 'typed-response' || isEvent(r, sink)) return false;
  // A `sniffed-response` with no type is HTML only if it starts with a tag.
  const start = constants.template(node).trimStart();
  return row.variety !== 'sniffed-response' || start.startsWith('<') || start.startsWith(HOLE);
}
