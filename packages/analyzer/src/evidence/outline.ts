import { Flag, NONE, Op } from '@bug-hunter/code-index/internal';
import type { EntryPoint } from '@bug-hunter/contracts';
import { Callees } from '../reach/callees.js';
import type { Entrance, Stage } from '../resolve/entrances.js';
import type { Sink } from '../resolve/library-uses.js';
import type { Resolution } from '../resolve/resolution.js';
import type { Locator } from './locator.js';

/** A longer function is a module's wrapper, or a class. What is inside it stands for itself. */
const MOST_LINES = 150;
const IN_BROWSER =
  /^(?:react(?:-dom|-native)?|preact|vue|svelte|solid-js|lit|@angular\/core)(?:\/|$)/;

export interface Span {
  file: string;
  start: number;
  end: number;
}

/** A function, with the callbacks inside it. */
export interface OutlinedFunction extends Span {
  id: string;
  /** The ids of those that it calls or passes on. */
  calls: string[];
  /** Nothing is known to run it, yet it is a server's, and takes a request or makes a dangerous call. */
  isStray?: true;
  /** It is a component of a page. */
  renders?: true;
}

export interface OutlinedRoute {
  entryPoint: EntryPoint;
  /** The ids of its handler, first, and of what runs for it alone. */
  starts: string[];
  /** The call that adds it. */
  site: Span;
  /** For each stage of its chain, where it is put there and the ids of its functions. */
  stages: { site: Span; functions: string[] }[];
}

/** Which code each entry point runs, for a reviewer to read. */
export interface Outline {
  functions: OutlinedFunction[];
  routes: OutlinedRoute[];
  /** By a function's name, the places that call it. */
  callers: [name: string, sites: [file: string, line: number][]][];
  /** The files of an application with entry points, or of its pages. Libraries and tools are not. */
  mapped: string[];
}

export function outlineOf(
  r: Resolution,
  locator: Locator,
  listed: readonly { entrance: Entrance; entryPoint: EntryPoint }[],
  sinks: readonly Sink[],
): Outline {
  const { program, calls, entrances, packages } = r;
  const callees = new Callees(r);
  const spanOf = (node: number): Span => {
    const { file, startLine: start, endLine: end } = locator.locate(Math.max(node, 0));
    return { file, start, end };
  };
  const holders = new Set<number>();
  for (const { handler } of entrances.all) {
    for (let at = program.owner(handler); at !== NONE; at = program.owner(at)) holders.add(at);
  }
  const standsAlone = (fn: number): boolean => {
    const outer = program.owner(fn);
    if (program.owner(outer) === NONE || holders.has(outer)) return true;
    const { start, end } = spanOf(outer);
    return end - start > MOST_LINES || (program.flag(outer) & Flag.Constructor) !== 0;
  };
  const idOf = (fn: number): string => {
    if (!standsAlone(fn)) return idOf(program.owner(fn));
    return `${locator.file(fn)}:${program.start(fn)}`;
  };

  // A guard that a row describes is not run, yet a reviewer needs its code.
  const codeOf = ({ functions, site, name }: Stage): readonly number[] =>
    functions.length > 0 || program.op(site) !== Op.Call
      ? functions
      : program
          .arguments(site)
          .flatMap((argument) => r.pointsTo.tokens(argument))
          .filter((fn) => fn >= 0 && program.is(fn, Op.Function, name));

  const servers = new Map(entrances.all.map(({ site }) => [packages.folderOf(site), site]));
  const isServed = (node: number): boolean =>
    [...servers.values()].some((site) => packages.canImport(site, node));
  const dangerous = new Set(sinks.map(({ node }) => program.owner(node)));

  const functions = new Map<string, OutlinedFunction>();
  const all = program.nodes(Op.Function).filter((fn) => program.owner(fn) !== NONE);
  for (const fn of all.filter((one) => standsAlone(one) && !holders.has(one))) {
    const renders = /\.[jt]sx$/.test(locator.file(fn)) && /^(?:use)?[A-Z]/.test(program.text(fn));
    const first = program.argument(fn, 0);
    const isRisky = /^(?:req|request)$/.test(program.text(first)) || dangerous.has(fn);
    const isUnrun = !entrances.runs(fn) && calls.callers.get(fn).length === 0;
    const isStray = first !== NONE && isRisky && isUnrun && !renders && isServed(fn);
    functions.set(idOf(fn), {
      ...{ id: idOf(fn), ...spanOf(fn), calls: [] },
      ...(isStray && { isStray }),
      ...(renders && { renders }),
    });
  }
  for (const fn of all) {
    const own = functions.get(idOf(fn));
    const called = callees.calledBy(fn).map(idOf);
    if (own) own.calls = [...new Set([...own.calls, ...called])].filter((id) => id !== own.id);
  }
  return {
    functions: [...functions.values()],
    routes: listed.map(({ entrance, entryPoint }) => ({
      entryPoint,
      starts: [...new Set(callees.startsOf(entrance).map(idOf))],
      site: spanOf(entrance.site),
      stages: entrance.chain.map((one) => ({
        site: spanOf(one.site),
        functions: codeOf(one).map(idOf),
      })),
    })),
    callers: all.flatMap((fn): Outline['callers'] => {
      const sites = calls.callers.get(fn).filter(({ kind }) => kind !== 'guessed');
      const places = sites.map(({ site }) => spanOf(site));
      return program.text(fn) === '' || sites.length === 0
        ? []
        : [[program.text(fn), places.map(({ file, start }) => [file, start])]];
    }),
    mapped: mappedFiles(r, isServed),
  };
}

function mappedFiles(
  { program, packages, threats, language }: Resolution,
  isServed: (node: number) => boolean,
): string[] {
  // A front end that is bundled may list its framework for development only.
  const importing = new Set(
    program
      .nodes(Op.Import)
      .filter((node) => IN_BROWSER.test(program.text(node)))
      .map((node) => packages.folderOf(node)),
  );
  const isMapped = (node: number): boolean => {
    if (threats.isPublished(node) && !threats.isInHouse(node)) return false;
    const isOfPages =
      packages.manifestOf(node)?.dependencies.some((name) => IN_BROWSER.test(name)) ??
      (!language.hasPythonObjects && packages.isInForeignProject(node));
    return isOfPages || importing.has(packages.folderOf(node)) || isServed(node);
  };
  return program.modules.flatMap(({ base, path }) => (isMapped(base) ? path : []));
}
