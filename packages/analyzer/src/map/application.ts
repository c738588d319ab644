import { posix } from 'node:path';
import { NONE } from '@bug-hunter/code-index/internal';
import { isThing, layersOf, lineOf, optionsOf } from '../evaluate/values.js';
import type { Thing, Value } from '../evaluate/values.js';
import { HOLE } from '../resolve/constants.js';
import type { PackageInfo } from '../resolve/conventions.js';
import type { Stage } from '../resolve/entrances.js';
import type { Resolution } from '../resolve/resolution.js';
import { Judge } from './access/judge.js';
import { Flattening } from './flatten.js';
import type { OtherFiles } from '../program/other-files.js';
import { coreOf, isClass, libraryBases } from './framework.js';
import { registeredEntries } from './registered.js';
import { takesRequest } from './relevance.js';
import type { Entry, Link } from './router.js';
import { ServerActions } from './server-actions.js';
import { SetUp } from './set-up.js';

/** All requests together take no more steps than this, and this for each node. */
const [FUEL, FUEL_PER_NODE] = [2_000_000, 8];

const MAX_PLACES = 20;

/** Where the making of the map was cut short. */
export interface Unfinished {
  node: number;
  detail: string;
}

function functionsOf(value: Value): number[] {
  const layers = optionsOf(value).filter(isThing).flatMap(layersOf);
  return layers.flatMap(({ is, node }) => (is === 'function' && node !== NONE ? [node] : []));
}

function keyOf({ method, path, handler }: Entry): string {
  return [method, path.text, coreOf(handler.value)?.node ?? handler.site].join(' ');
}

/** Set-up code that has run once more on a router that is not known adds its routes again, with no place. */
function withoutEchoes(entries: readonly Entry[]): Entry[] {
  const placed = new Set(entries.filter(({ isRooted }) => isRooted).map(keyOf));
  return entries.filter((entry) => entry.isRooted || !placed.has(keyOf(entry)));
}

/** A router that is put below a base path only if one is set has its routes once. */
function withoutBasePaths(entries: readonly Entry[]): Entry[] {
  const keys = new Set(entries.map(keyOf));
  const isTwin = ({ path, ...rest }: Entry): boolean =>
    path.text.startsWith(`/${HOLE}`) &&
    keys.has(keyOf({ ...rest, path: { ...path, text: path.text.slice(2) || '/' } }));
  return entries.filter((entry) => !isTwin(entry));
}

/** Finds the entry points of the code in one language, and puts them in `r.entrances`. */
export async function mapApplication(
  r: Resolution,
  packages: readonly PackageInfo[],
  files: OtherFiles,
  pause: () => Promise<void>,
): Promise<Unfinished[]> {
  const app = new SetUp(r, packages, files);
  const isWhole = await app.run(pause);
  const { entries: flat, isCut } = new Flattening(app.routers, r.patterns);
  const routed = flat.filter(({ page }) => !page);
  app.m.fuel = FUEL + FUEL_PER_NODE * r.program.size;
  const links = routed.flatMap(({ handler, chain }) => [handler, ...chain]);
  const taken = new Set([...new Set(links.map(({ value }) => value))].flatMap(functionsOf));
  const entries = [
    ...withoutEchoes(r.language.isTyped ? withoutBasePaths(routed) : routed),
    ...(app.m.within(app.m.fuel, () => registeredEntries(app, taken)) ?? []),
  ];
  const judge = new Judge(app);
  const actions = new ServerActions(r, judge, flat);
  const stages = new Map<Value, Stage>();
  const stageOf = (link: Link): Stage => {
    const known = stages.get(link.value);
    const stage =
      known?.site === link.site
        ? known
        : {
            name: nameOf(r, link, true),
            site: link.site,
            made: madeAt(link.value),
            functions: functionsOf(link.value),
          };
    stages.set(link.value, stage);
    return stage;
  };
  const seen = new Set<string>();
  const isNew = (key: string): boolean => seen.size < seen.add(key).size;
  const distinct: Entry[] = [];
  for (const entry of entries) {
    await pause();
    const { kind, method, path, handler } = entry;
    const core = coreOf(handler.value);
    // Two scripts that start the same application set it up twice.
    const route = `${kind} ${keyOf(entry)}`;
    if (!isNew(`${route} ${entry.isRooted} ${entry.chain.map(({ site }) => site).join()}`))
      continue;
    const { verdict, before } = actions.behindPages(entry, judge.verdict(entry));
    const { access, isForPeers = false, node, note } = verdict;
    if (!isNew(`${route} ${access}`)) continue;
    distinct.push(entry);
    const chain = [...[...before, ...entry.chain].map(stageOf), ...wrappersOf(r, handler, core)];
    r.entrances.add({
      kind,
      method,
      path,
      isLoose: kind === 'http' && !entry.isRooted && !entry.routers[0]?.isPlaced,
      site: handler.site,
      handler: core?.node ?? NONE,
      start: !core ? handler.site : isClass(core) ? core.node : r.program.operand(core.node, 0),
      helpers: helpersOf(app, entry),
      bases: entry.view ? libraryBases(entry.view.type) : [],
      chain,
      access,
      isForPeers,
      check: node === NONE ? undefined : { node, note },
    });
  }
  for (const entry of distinct) handOver(r, entry);
  r.settle();
  const node = routed.at(-1)?.handler.site ?? 0;
  const places = [...app.m.unfinished, ...(isWhole ? [] : [node])];
  const unfinished = places.slice(0, MAX_PLACES).map((node) => ({
    node,
    detail: 'The code that sets the application up is too long to follow to its end.',
  }));
  if (isCut)
    unfinished.push({ node, detail: `Only the first ${routed.length} routes are listed.` });
  if (app.m.fuel < 0)
    unfinished.push({ node, detail: 'There are too many routes to try each for who may call it.' });
  return unfinished;
}

function helpersOf({ m }: SetUp, { view }: Entry): number[] {
  if (!isClass(view?.type) || !m.r.language.hasPythonObjects) return [];
  const own = lineOf(m.prototypeOf(view.type)).filter(({ library }) => !library);
  return own
    .flatMap(({ fields }) => [...(fields?.values() ?? [])])
    .flatMap((value) => (isClass(value) ? [] : functionsOf(value)));
}

function madeAt(value: Value): number {
  return isThing(value) ? (value.library?.call?.site ?? value.madeAt) : NONE;
}

const isNameless = (name: string | undefined): boolean => /^(?:default|exports|)$/.test(name ?? '');

/** A middleware in a wrapper goes by its own name, and a module's only export by that of its file. */
function nameOf(
  { program, language }: Resolution,
  { name, value }: Link,
  isWhole: boolean,
): string {
  const thing = optionsOf(value).find(isThing);
  const held =
    isWhole && !language.hasPythonObjects && !language.isTyped ? thing?.heldAs : undefined;
  // `cors.New` says what `New` does not.
  const from = language.isTyped && thing?.label === 'New' ? thing.library?.package : undefined;
  if (from) return `${posix.basename(from)}.New`;
  const names = [name, held, thing?.label, program.text(thing?.node ?? NONE)];
  const core = names.some(Boolean) ? coreOf(value) : undefined;
  const file = core && /([^/]+?)(?:\/index)?\.\w+$/.exec(program.moduleOf(core.node).path)?.[1];
  return names.find((one) => !isNameless(one)) ?? file ?? '(anonymous)';
}

/** The wrappers and decorators around a handler are the last of its chain. */
function wrappersOf(r: Resolution, handler: Link, core: Thing | undefined): Stage[] {
  const outer = optionsOf(handler.value).find(isThing);
  const layers = outer && core ? layersOf(outer) : [];
  return layers.slice(0, layers.indexOf(core as Thing)).map((layer) => ({
    name: nameOf(r, { ...handler, name: undefined, value: layer }, false),
    site: madeAt(layer) === NONE ? handler.site : madeAt(layer),
    made: madeAt(layer),
    functions: layer.is === 'function' && layer.node !== NONE ? [layer.node] : [],
  }));
}

/** Tells the analysis of identities what a framework gives each function, where only the map shows it. */
function handOver(r: Resolution, { handler, chain, handlerType }: Entry): void {
  const { program, api, library, language } = r;
  if (!handlerType) return;
  const alike = chain.filter(
    ({ style }) =>
      style.takes !== 'declared' && style.passes !== 'truthy' && !language.hasPythonObjects,
  );
  for (const { value, site } of [handler, ...alike]) {
    const functions = isClass(value) ? [] : functionsOf(value);
    // A wrapper may give its handler something else than what it is given.
    const given = functions.filter((fn, at) =>
      language.hasPythonObjects
        ? at === functions.length - 1
        : at === 0 || takesRequest(program, fn),
    );
    for (const fn of given) library.hand(fn, api.type(handlerType), site);
  }
}
