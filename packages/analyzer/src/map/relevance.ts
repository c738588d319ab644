import { NONE, Op } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import { withoutVersion } from '../models/api-graph.js';
import { MultiMap } from '../program/multi-map.js';
import type { Program } from '../program/program.js';
import type { Resolution } from '../resolve/resolution.js';
import { MOUNTS, VERBS, type Framework } from './framework.js';

const MAX_TARGETS = 3;
const MAX_DISTANCE = 8;

export function takesRequest(program: Program, fn: number): boolean {
  return /^_?(?:req|request|ctx|c)$/.test(program.text(program.argument(fn, 0)));
}

/** The functions that call one of `seeds`, and so on outwards, with the seeds themselves. */
export function withCallers(
  { program, calls }: Resolution,
  seeds: Iterable<number>,
  maxDistance: number,
): Set<number> {
  const distances = new Map([...seeds].map((fn) => [fn, 0]));
  for (const [fn, distance] of distances) {
    if (distance === maxDistance) continue;
    for (const { site, kind } of calls.callers.get(fn)) {
      const isSure = kind !== 'guessed' && calls.targets.get(site).length <= MAX_TARGETS;
      if (isSure && !distances.has(program.owner(site)))
        distances.set(program.owner(site), distance + 1);
    }
  }
  return new Set(distances.keys());
}

/** Which code may have a part in setting up routes. The rest runs only as far as its values are needed. */
export class Relevance {
  /** The functions that hold a call which may add a route, in order. */
  readonly registrars: number[];
  readonly functions: Set<number>;
  /** Those of them that nothing calls, and that hand arguments to one which makes a router. */
  readonly starters: number[];
  /** The modules whose import may add a route. */
  readonly imports: Set<number> = new Set();
  /** Those modules, first the ones that no other imports. */
  readonly modules: number[];
  /** The functions at which a program that adds routes starts. */
  readonly mains: number[];
  /** The packages that any module imports. */
  readonly packages: Set<string>;
  /** The frameworks that one of those belongs to. */
  readonly used: Framework[];

  constructor(r: Resolution, frameworks: readonly Framework[]) {
    const { program, pointsTo, api } = r;
    const imports = program.nodes(Op.Import);
    const specifiers = [...new Set(imports.map((node) => program.text(node)))];
    this.packages = new Set(
      specifiers.map((name) =>
        r.language.isTyped ? withoutVersion(name) : name.replace(/^(@[^/]*\/[^/]*|[^/.]*).*/, '$1'),
      ),
    );
    this.used = frameworks.filter(({ packages }) =>
      [...this.packages].some((name) => packages?.test(name)),
    );
    const routers = frameworks.flatMap((framework) => Object.entries(framework.routers ?? {}));
    const types = new Set(routers.map(([type]) => api.type(type).token));
    const methods = new Set(routers.flatMap(([, all]) => Object.keys(all)));
    const isRouter = (node: number): boolean =>
      pointsTo.tokens(node).some((token) => types.has(token));
    const mounts = new Set(
      [...r.library.handed].flatMap(([{ marks }, values]) =>
        marks.includes('mount') ? [...values.values()] : [],
      ),
    );
    const seeding = memoized((name: string) => this.used.filter(({ seeds }) => seeds?.test(name)));
    const isSeed = (site: number): boolean => {
      const name = program.spelling(site);
      if (seeding(name).some((one) => one.isSeed?.(site, name) ?? true)) return true;
      if (mounts.has(site)) return true;
      if (r.calls.targets.has(site)) return false;
      if (r.library.entries.has(site) && isRouter(site)) return true;
      if (MOUNTS.test(name) && program.arguments(site).some(isRouter)) return true;
      // `app.get('port')` reads a setting.
      const isSetting = name === 'get' && program.arity(site) < 4 && !r.language.hasPythonObjects;
      if ((methods.has(name) || name === '') && !isSetting && isRouter(program.operand(site, 1)))
        return true;
      const path = program.argument(site, 0);
      const isPath = program.op(path) === Op.String && program.text(path).startsWith('/');
      if (
        !isPath ||
        pointsTo.tokens(program.operand(site, 1)).some((token) => token !== api.opaque.token)
      )
        return false;
      return (
        name === 'route' ||
        (VERBS.includes(name) &&
          pointsTo
            .tokens(program.arguments(site).at(-1) ?? NONE)
            .some((token) => r.heap.isFunction(token) && takesRequest(program, token)))
      );
    };
    const seeds = program.nodes(Op.Call, Op.New).filter(isSeed);
    const owners = new Set(seeds.map((site) => program.owner(site)));
    this.registrars = [...owners].filter((fn) => program.owner(fn) !== NONE);
    const calling = withCallers(r, owners, MAX_DISTANCE);
    // A container or a library of commands is handed such a function, and calls it.
    const handing = (r.language.isTyped ? [...calling] : [])
      .flatMap((fn) => [fn, ...r.uses.of(fn)])
      .map((use) => program.owner(use))
      .filter((fn) => program.owner(fn) !== NONE);
    this.functions = new Set([...calling, ...withCallers(r, handing, MAX_DISTANCE)]);
    const makers = new Set(seeds.filter(isRouter).map((site) => program.owner(site)));
    const starts = [...makers]
      .flatMap((fn) => r.calls.callers.get(fn))
      .filter(({ kind, site }) => kind === 'direct' && program.arity(site) > 2)
      .map(({ site }) => program.owner(site));
    this.starters = [...new Set(starts)].filter(
      (fn) => program.owner(fn) !== NONE && r.calls.callers.get(fn).length === 0,
    );
    for (const fn of this.functions) this.imports.add(program.moduleOf(fn).base);
    const importers = new MultiMap<number, number>();
    for (const node of imports) {
      const target = program.importTarget(node);
      if (target !== NONE && target !== program.operand(node, 0))
        importers.add(program.moduleOf(target).base, program.moduleOf(node).base);
    }
    const direct = [...this.imports];
    for (const module of this.imports)
      for (const importer of importers.get(module)) this.imports.add(importer);
    direct.sort((a, b) => Number(importers.has(a)) - Number(importers.has(b)) || a - b);
    const named = (name: string): readonly number[] =>
      r.language.isTyped && direct.length > 0
        ? program.named(Op.Function, program.intern(name))
        : [];
    // Any `init` may fill a table that a `main` reads.
    this.modules = [
      ...new Set([...named('init').map((fn) => program.moduleOf(fn).base), ...direct]),
    ];
    this.mains = named('main').filter((fn) => this.functions.has(fn));
  }
}
