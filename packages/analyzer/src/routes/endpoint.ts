import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { Resolution } from '../resolve/resolution.js';
import { joined, pathOfFile } from './paths.js';
import { placeholdersOf } from './placeholders.js';
import { Spelling } from './spellings.js';
import { classRoutes, includeOf } from './view-classes.js';

const METHOD = /^(get|post|put|patch|delete|head|options)$/i;
const MAX_MOUNTS = 6;
const MAX_CHAIN = 200;

export interface Endpoint {
  method: string | undefined;
  /** Missing when the code does not spell it out. */
  path: string | undefined;
  /** What a procedure, a tool, an action or a resolver is called. */
  name: string | undefined;
}

/** The route whose handler holds `node`, as far as its registration spells it out. */
export function endpointOf(r: Resolution, node: number): Endpoint {
  const { program, library } = r;
  for (let fn = program.owner(node); fn !== NONE; fn = program.owner(fn)) {
    const file = program.moduleOf(fn).path;
    const ofClass = r.language.hasRouteTables ? endpointOfClass(r, fn) : undefined;
    if (ofClass) return ofClass;
    const [site] = library.registrations.get(fn);
    if (site === undefined) continue;
    const isByFile = site === NONE || Spelling.fileHandler.test(program.spelling(site));
    const verbs = isByFile
      ? [program.text(fn) || holderName(r, fn), file.split('.').at(-2)]
      : [
          listedMethod(r, site) ??
            program.spelling(registration(r, site)).replace(Spelling.beforeMethod, ''),
        ];
    return {
      method: verbs.find((verb) => METHOD.test(verb ?? ''))?.toUpperCase(),
      path: isByFile ? pathOfFile(file) : pathOfHandler(r, fn, site),
      name: nameOf(r, fn, site),
    };
  }
  return { method: undefined, path: undefined, name: ownName(r, program.owner(node)) };
}

/** Of a class with several routes, the one with most placeholders explains most parameters. */
function endpointOfClass(r: Resolution, fn: number): Endpoint | undefined {
  const endpoints = classRoutes(r, fn).map(({ site, method, suffix }) => {
    const own = pathOfCall(r, site);
    const path = own === undefined ? undefined : mounted(r, site, own + suffix);
    return { method, path, name: ownName(r, fn) };
  });
  const count = ({ path }: Endpoint): number => placeholdersOf(path ?? '').length;
  return endpoints.sort((a, b) => count(b) - count(a))[0];
}

/** The whole path of the route that is made at `site`. */
function mounted(r: Resolution, site: number, own: string): string {
  const parts = [...prefixes(r, r.program.operand(registration(r, site), 1), 0), own];
  if (!r.language.hasRouteTables) return joined(parts);
  let at = includeOf(r, site);
  for (let depth = 0; at && depth < MAX_MOUNTS; depth++, at = includeOf(r, at.site))
    parts.unshift(pathOfCall(r, at.site));
  const bare = parts.map((part) => part?.replace(/^\^|\$$/g, ''));
  return joined(bare).replace(/(?<!\/)$/, bare.join('').endsWith('/') ? '/' : '');
}

/** `app.get('/a')` of a handler that it decorates, and else the call that takes the handler. */
function registration({ program }: Resolution, site: number): number {
  const decorator = program.origin(program.operand(site, 0));
  return program.op(decorator) === Op.Call ? decorator : site;
}

/** `POST` of `add_route('POST', '/a', handler)`. */
function leadingMethod({ program, constants }: Resolution, site: number): string | undefined {
  const [first, second] = program.arguments(site).map((value) => constants.text(value));
  return second?.startsWith('/') && /^(?:[A-Z]+|\*)$/.test(first ?? '') ? first : undefined;
}

function listedMethod(r: Resolution, site: number): string | undefined {
  const listed = r.constants.members(r.program.keyword(registration(r, site), 'methods'));
  return listed.length === 1
    ? listed[0]
    : (leadingMethod(r, registration(r, site)) ?? option(r, site, 'method'));
}

function ownName({ program }: Resolution, fn: number): string | undefined {
  return program.text(fn).split('.').at(-1) || undefined;
}

function nameOf(r: Resolution, fn: number, site: number): string | undefined {
  if (site === NONE) return ownName(r, fn);
  const given = r.constants.text(r.program.argument(site, 0)) ?? option(r, site, 'name');
  return given ?? ownName(r, fn) ?? holderName(r, site);
}

/** The field or export that a value, or a wrapper around it, is given to. */
function holderName({ program }: Resolution, value: number): string | undefined {
  if (program.isCall(value) && program.flag(value) & Flag.Discarded) return undefined;
  const module = program.moduleOf(value);
  for (let at = value + 1; at < program.size && at <= module.exports; at++) {
    const op = program.op(at);
    if (op === Op.Call && program.arguments(at).includes(value)) value = at;
    const isWrite = op === Op.Define || op === Op.Store;
    if (isWrite && program.origin(program.operand(at, 1)) === value) return program.text(at);
  }
  return undefined;
}

/** A field of the options in `app.route({ method, url, handler })`. */
function option(
  { program, constants }: Resolution,
  site: number,
  name: string,
): string | undefined {
  const [value = NONE] = program
    .operands(site, 2)
    .flatMap((options) => constants.fieldValues(options, program.intern(name)));
  return constants.text(value);
}

function firstOption(r: Resolution, site: number, names: readonly string[]): string | undefined {
  return names.map((name) => option(r, site, name)).find((text) => text !== undefined);
}

function pathOfHandler(r: Resolution, fn: number, site: number): string | undefined {
  const { program, pointsTo, library } = r;
  const holders = pointsTo.tokens(program.operand(fn, 0));
  // A decorator on the handler's class gives the start of its path.
  const controller = library.marks
    .get('handler')
    .find(({ node }) => node !== fn && holders.includes(program.operand(node, 0)));
  const own = pathOfCall(r, site);
  if (controller) return joined([pathOfCall(r, controller.site), own]);
  const router = program.operand(registration(r, site), 1);
  const isOfRoute = program.spelling(program.origin(router)) === 'route';
  const path = own ?? (isOfRoute ? pathOfCall(r, program.origin(router)) : undefined);
  return path === undefined ? undefined : mounted(r, site, path);
}

/** The value that a chain such as `new Router().get(…).post(…)` starts from, and its own prefixes. */
function rootOf(r: Resolution, router: number): { root: number; own: (string | undefined)[] } {
  const { program, constants } = r;
  const own: (string | undefined)[] = [];
  let root = constants.definition(router);
  for (let links = 0; program.isCall(root) && links < MAX_CHAIN; links++) {
    const name = program.spelling(root);
    if (Spelling.setsPrefix.test(name)) own.unshift(pathOfCall(r, root));
    const receiver = program.operand(root, 1);
    if (receiver === NONE || Spelling.makesRouter.test(name)) {
      own.unshift(firstOption(r, root, Spelling.prefixOptions));
      break;
    }
    root = constants.definition(receiver);
  }
  return { root, own };
}

/** The paths at which a router is mounted, outermost first. */
function prefixes(r: Resolution, router: number, depth: number): (string | undefined)[] {
  const { program, library, pointsTo } = r;
  if (router === NONE || depth > MAX_MOUNTS) return [];
  const { root, own } = rootOf(r, router);
  const plugin = program.op(root) === Op.Parameter ? program.owner(root) : undefined;
  const made = (node: number): number[] =>
    pointsTo.tokens(node).length > 0 ? [rootOf(r, node).root, ...exportedBy(r, node)] : [];
  const mount = library.marks
    .get('mount')
    .find(
      ({ node }) => made(node).includes(root) || pointsTo.tokens(node).includes(plugin ?? Infinity),
    );
  if (!mount) return own;
  const given = firstOption(r, mount.site, Spelling.prefixOptions) ?? pathOfCall(r, mount.site);
  return [...prefixes(r, program.operand(mount.site, 1), depth + 1), given, ...own];
}

/** What `module.exports = router` gives to whoever requires the file. */
function exportedBy(r: Resolution, node: number): number[] {
  const { program, constants } = r;
  return program
    .candidates(node)
    .map((at) => constants.definition(at))
    .flatMap((at) => [at, ...constants.fieldValues(at, program.intern('default'))])
    .map((at) => rootOf(r, at).root);
}

function pathOfCall(r: Resolution, site: number): string | undefined {
  const { program, constants } = r;
  if (Spelling.hook.test(program.spelling(site))) return undefined;
  // `app.get('/a', handler)`, `@Get('a') handler` or `app.route({ url: '/a', handler })`.
  const call = registration(r, site);
  const path = program.argument(call, leadingMethod(r, call) === undefined ? 0 : 1);
  return constants.text(path) ?? firstOption(r, call, Spelling.pathOptions);
}
