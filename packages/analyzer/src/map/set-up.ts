import { NONE, Op } from '@bug-hunter/code-index/internal';
import { Machine, type Host } from '../evaluate/machine.js';
import {
  NULL,
  isThing,
  layersOf,
  lineOf,
  native,
  optionsOf,
  stringOf,
  type Call,
  type Thing,
  type Value,
} from '../evaluate/values.js';
import { selectArguments } from '../models/selector.js';
import { MultiMap } from '../program/multi-map.js';
import type { PackageInfo } from '../resolve/conventions.js';
import type { Resolution } from '../resolve/resolution.js';
import { MOUNTS, VERBS } from './framework.js';
import type { OtherFiles } from '../program/other-files.js';
import type { Application, Framework, Method } from './framework.js';
import { FRAMEWORKS } from './frameworks/index.js';
import { lookedUp } from './look-ups.js';
import { Relevance, takesRequest } from './relevance.js';
import { Router } from './router.js';

/** For a call that has nothing to do with routes, whose result may still be needed. */
const SIDE_STEPS = 3000;
const MODULE_STEPS = 1_000_000;
/** All work on the set-up takes no more than this, and this for each node. */
const [FUEL, FUEL_PER_NODE] = [2_000_000, 4];
const MAX_CLIMB = 6;
const MAX_FIELDS = 100;
const MAX_STARTERS = 4;

const isLoose = ({ isRoot, isMounted, parts }: Router): boolean =>
  !isRoot && !isMounted && parts.length > 0;

/** Runs the code that sets an application up, and collects the routers that it builds. */
export class SetUp implements Application, Host {
  readonly m: Machine;
  readonly routers: Router[] = [];
  readonly next: Thing = native((call) => this.onNext?.(call) ?? NULL, 'next');
  /** Set while a request is tried. */
  onNext: ((call: Call) => Value) | undefined;

  private readonly frameworks: Framework[];
  private readonly methods: Map<string, Readonly<Record<string, Method>>>;
  private readonly methodNames: Set<string>;
  /** By the name of each call that they take. */
  private readonly takers: MultiMap<string, Framework> = new MultiMap();
  private readonly relevance: Relevance;
  private readonly held: Map<Thing, Router> = new Map();
  /** Functions that did not end within their steps. */
  private readonly heavy: Set<number> = new Set();
  private readonly startedAt: Map<number, number> = new Map();
  /** How many calls the frameworks have taken. */
  private events: number = 0;

  constructor(
    r: Resolution,
    readonly packages: readonly PackageInfo[],
    readonly files: OtherFiles,
  ) {
    this.m = new Machine(r, this, MODULE_STEPS + r.program.size * 2);
    this.frameworks = (FRAMEWORKS[r.program.modules[0]?.language ?? ''] ?? []).map((make) =>
      make(this),
    );
    this.methods = new Map(this.frameworks.flatMap(({ routers = {} }) => Object.entries(routers)));
    this.methodNames = new Set([...this.methods.values()].flatMap((all) => Object.keys(all)));
    for (const framework of this.frameworks)
      for (const name of Object.keys(framework.calls ?? {})) this.takers.add(name, framework);
    this.relevance = new Relevance(r, this.frameworks);
  }

  /** Tells whether all of it could be run. */
  async run(pause: () => Promise<void>): Promise<boolean> {
    const { m, relevance, frameworks } = this;
    const fuel = FUEL + FUEL_PER_NODE * m.program.size;
    let isWhole = true;
    const all = (hook: 'settle' | 'finish'): void => {
      for (const framework of frameworks)
        isWhole = (m.within(fuel, () => (framework[hook]?.(), true)) ?? false) && isWhole;
    };
    m.fuel = fuel;
    for (const module of relevance.modules) {
      await pause();
      m.load(module);
    }
    for (const fn of relevance.mains) {
      await pause();
      const main = m.identities.thingOf(fn);
      if (main)
        isWhole = !!m.within(MODULE_STEPS, () => m.apply(main, [], { site: fn })) && isWhole;
    }
    for (const fn of relevance.registrars) {
      await pause();
      all('settle');
      isWhole = this.adopt(fn) && isWhole;
    }
    // A factory may have been run without the routers that another caller gives it.
    for (const fn of relevance.starters.slice(0, MAX_STARTERS)) {
      all('settle');
      if (this.routers.some(isLoose)) isWhole = this.adopt(fn) && isWhole;
    }
    isWhole &&= m.fuel >= 0;
    // What has been found so far is listed all the same.
    m.fuel = fuel;
    all('settle');
    all('finish');
    return isWhole;
  }

  nested(type: string): [Router, Thing] {
    const holder = this.m.libraries.at([this.m.r.api.type(type)], '', 0);
    return [this.router(type, holder), holder];
  }

  router(type: string, holder?: Thing): Router {
    const router = new Router(type, this.m);
    this.routers.push(router);
    if (holder) this.held.set(holder, router);
    if (holder && this.m.r.language.isTyped) holder.isHandler = true;
    return router;
  }

  /** A router that was not seen being made has no known place in the application. */
  routerOf(value: Value | undefined): Router | undefined {
    for (const thing of optionsOf(value).filter(isThing)) {
      const known = this.heldBy(thing);
      if (known) return known;
      const type = thing.is === 'function' ? undefined : this.typeOf(thing);
      if (type !== undefined) return this.create(type, thing, undefined);
    }
    return undefined;
  }

  imports(name: string): boolean {
    return this.relevance.packages.has(name);
  }

  isEager(module: number): boolean {
    return this.relevance.imports.has(this.m.program.moduleOf(module).base);
  }

  allowance({ callee, values, self }: Call): number {
    if (values.some((value) => this.holdsRouter(value)) || this.holdsRouter(self)) return Infinity;
    // A function gets no second run in full while nothing has come of its first.
    if (
      this.relevance.functions.has(callee.node) &&
      this.startedAt.get(callee.node) !== this.events
    ) {
      this.startedAt.set(callee.node, this.events);
      return Infinity;
    }
    return this.heavy.has(callee.node) ? 0 : SIDE_STEPS;
  }

  call(call: Call): Value | undefined {
    const { callee } = call;
    const { library } = callee;
    for (const framework of this.relevance.used) {
      const result = framework.generated?.(call);
      if (result) return (this.events++, result);
    }
    if (callee.is === 'unknown') return this.ofUnknownRouter(call);
    if (!library) return undefined;
    // Of several routers that a variable may hold, each has its own method called.
    const self = call.self?.is === 'either' && this.m.r.language.isTyped ? undefined : call.self;
    const holder = library.call ? undefined : (self ?? callee.self ?? library.base);
    const router = this.methodNames.has(library.name)
      ? (this.routerOf(holder) ?? this.routerBehind(holder, call))
      : undefined;
    const methods = router && this.methods.get(router.type);
    if (router && methods && library.name !== 'new' && Object.hasOwn(methods, library.name)) {
      this.events++;
      return methods[library.name]?.(router, { ...call, self: holder }) ?? holder;
    }
    this.mountMarked(call, holder);
    const key = library.call ? `${library.name}()` : library.name;
    for (const framework of this.takers.get(key)) {
      const { packages, calls } = framework;
      if (!packages?.test(library.package) && !framework.takesAnywhere?.(call)) continue;
      this.events++;
      const result = calls?.[key]?.(call);
      if (result) return result;
    }
    return undefined;
  }

  member(base: Thing, name: string): Value | undefined {
    for (const framework of this.frameworks) {
      const value = framework.member?.(base, name);
      if (value) return value;
    }
    return undefined;
  }

  stored(base: Thing, name: string, value: Value): void {
    for (const framework of this.frameworks) framework.stored?.(base, name, value);
  }

  overran({ callee }: Call): void {
    this.heavy.add(callee.node);
  }

  skipped(call: Call): Value {
    const { m } = this;
    const { callee, values, self } = call;
    // Whatever takes a callback that adds routes is taken to call it.
    for (const value of callee.is === 'function' ? [] : values) {
      const isDue =
        value.is === 'function' &&
        this.relevance.functions.has(value.node) &&
        !m.frames.has(value.node);
      if (isDue && !value.fields?.has('prototype')) m.apply(value, [], { isPartial: true });
    }
    const looked = callee.is === 'function' ? undefined : lookedUp(m, call);
    if (looked) return looked;
    if (!callee.library) return this.routerGivenBy(callee) ?? m.make('unknown', callee.label);
    const result = m.libraries.result(call, callee.library, 0);
    const type = this.typeOf(result);
    if (type === undefined) return result;
    // `super()` of a class that extends a router, or a method that gives its router back.
    const isParent = self?.is === 'object' && !this.held.has(self) && this.typeOf(self) === type;
    const given = self?.is === 'either' && m.r.language.isTyped ? callee.library.base : self;
    if (!isParent && isThing(given) && this.held.get(given)?.type === type) return given;
    this.create(type, isParent ? self : result, call);
    return result;
  }

  /** The router of a module's that a function which was not run to its end gives. */
  private routerGivenBy({ is, node }: Thing): Value | undefined {
    const { program, identities } = this.m;
    return (is === 'function' && node !== NONE ? program.returns(node) : [])
      .map((at) => program.origin(at))
      .filter(
        (at) => at !== NONE && program.owner(program.owner(at)) === NONE && program.isCall(at),
      )
      .map((at) => identities.find(at, undefined))
      .find((value) => isThing(value) && this.held.has(value));
  }

  /** A struct that embeds a router stands for it. */
  private heldBy(thing: Thing): Router | undefined {
    const line = this.m.r.language.isTyped ? lineOf(thing) : [thing];
    return line.flatMap((one) => this.held.get(one) ?? [])[0];
  }

  private holdsRouter(value: Value | undefined): boolean {
    if (!isThing(value)) return false;
    let left = MAX_FIELDS;
    for (const field of (value.is === 'object' && value.fields?.values()) || []) {
      if (isThing(field) && this.held.has(field)) return true;
      if (--left === 0) break;
    }
    return this.held.has(value);
  }

  /** A call that a model row says puts a router below a path. */
  private mountMarked(call: Call, holder: Value | undefined): void {
    const selectors = call.callee.library?.selectors ?? [];
    const rows = selectors.flatMap((at) => [...at.arguments.values()]);
    for (const { arguments: selection, node } of rows) {
      if (!node.marks.includes('mount')) continue;
      for (const at of selectArguments(selection, call.values.length)) {
        const inner = this.routerOf(call.values[at]);
        const path = call.values.map(stringOf).find((text) => text?.startsWith('/')) ?? '';
        if (!inner) continue;
        const outer =
          this.routerOf(holder) ?? Object.assign(this.router(inner.type), { isPlaced: true });
        outer.mount(path, inner);
      }
    }
  }

  private typeOf(thing: Thing): string | undefined {
    const line = thing.parents.length === 0 ? [thing] : lineOf(thing);
    if (!line.some(({ library }) => library?.selectors.length)) return undefined;
    return [...this.methods.keys()].find((type) =>
      line.some((holder) => this.m.libraries.isA(holder, type)),
    );
  }

  private create(type: string, holder: Thing, call: Call | undefined): Router {
    const router = this.router(type, holder);
    const made = call ?? { site: NONE, callee: holder, self: holder, values: [] };
    this.methods.get(type)?.['new']?.(router, { ...made, self: holder });
    // Bottle's module is its default application.
    if (!call && type !== 'Bottle') router.isRoot = false;
    return router;
  }

  /**
   * A value that no model knows is a router when it is given one to mount. It is the application
   * when a library has made it of that, as in `decorate(express()).app`.
   */
  private routerBehind(holder: Value | undefined, { callee, values }: Call): Router | undefined {
    if (!isThing(holder) || holder.library?.selectors.length) return undefined;
    const inner = MOUNTS.test(callee.label) ? this.heldAmong(values) : undefined;
    const isRoute = values.length > 1 && stringOf(values[0])?.startsWith('/') === true;
    const addsCode = values.some(({ is }) => is === 'function');
    if (!inner && !(addsCode && (isRoute || callee.label === 'use'))) return undefined;
    let made = holder.library;
    if (!made?.call && isThing(made?.base)) made = made.base.library;
    const wrapped = this.heldAmong(made?.call?.values ?? []);
    if (wrapped) this.held.set(holder, wrapped);
    return wrapped ?? (inner && this.create(inner.type, holder, undefined));
  }

  private heldAmong(values: readonly Value[]): Router | undefined {
    return values.flatMap((value) => (isThing(value) && this.held.get(value)) || [])[0];
  }

  /** `app.get('/a', (req, res) => …)` adds a route, even where nothing shows what `app` is. */
  private ofUnknownRouter(call: Call): Value | undefined {
    const { self, callee, values } = call;
    const isPython = this.m.r.language.hasPythonObjects;
    if (self?.is !== 'unknown' || this.m.r.language.isTyped) return undefined;
    const outer =
      MOUNTS.test(callee.label) && (this.held.get(self) ?? this.routerBehind(self, call));
    if (outer) return this.methods.get(outer.type)?.[callee.label]?.(outer, call) ?? self;
    const isVerb = isPython
      ? callee.label === 'route'
      : [...VERBS, 'all', 'use'].includes(callee.label);
    const isPath = stringOf(values[0])?.startsWith('/') ?? false;
    const last = values.at(-1) ?? NULL;
    const core = isThing(last) ? layersOf(last).at(-1) : undefined;
    const isRoute =
      isVerb &&
      (this.held.has(self) ||
        (isPath && (isPython || takesRequest(this.m.program, core?.node ?? NONE))));
    if (!isRoute) return undefined;
    const router =
      this.held.get(self) ??
      this.create(isPython ? 'FlaskRouter' : 'ExpressRouter', self, undefined);
    return this.methods.get(router.type)?.[callee.label]?.(router, call) ?? self;
  }

  /** Runs a function that adds routes and that nothing has called, from as far out as possible. */
  private adopt(registrar: number): boolean {
    const { m } = this;
    const { program, r } = m;
    const way: number[] = [];
    for (let fn = registrar; !m.frames.has(fn) && !way.includes(fn) && way.length < MAX_CLIMB;) {
      way.unshift(fn);
      const caller = r.calls.callers
        .get(fn)
        .find(({ kind, site }) => kind === 'direct' && !m.frames.has(program.owner(site)));
      fn = caller ? program.owner(caller.site) : program.owner(fn);
    }
    for (const fn of way) {
      if (m.frames.has(registrar)) break;
      const thing =
        m.frames.has(fn) || program.op(fn) !== Op.Function ? undefined : m.identities.thingOf(fn);
      const isNew = thing?.fields?.has('prototype');
      if (!thing || m.frames.has(fn)) continue;
      if (!m.within(MODULE_STEPS, () => m.apply(thing, [], { isPartial: true, isNew, site: fn })))
        return false;
    }
    return true;
  }
}
