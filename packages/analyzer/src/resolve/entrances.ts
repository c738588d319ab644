import { NONE } from '@bug-hunter/code-index/internal';
import { memoized } from '@bug-hunter/contracts/internal';
import type { EntryPoint } from '@bug-hunter/contracts';
import { MultiMap } from '../program/multi-map.js';
import type { LinkedModule, Program } from '../program/program.js';
import type { CallGraph } from './call-graph.js';

/** A named part of a route's path. */
export interface Placeholder {
  /** A group with no name is called by its position. */
  name: string;
  /**
   * A `word` has only letters, digits and dashes, and a `segment` has no slash. Of a converter
   * that the application defines, it is `unknown`.
   */
  holds: 'word' | 'segment' | 'anything' | 'unknown' | { pattern: string };
  /** A value that it accepts. */
  sample: string;
}

/** A path with `{name}` for each placeholder, `*` for any rest and a `HOLE` for what is not known. */
export interface RoutePath {
  text: string;
  placeholders: Placeholder[];
}

/** A middleware, a guard or a decorator that runs before a handler. */
export interface Stage {
  name: string;
  /** The call that puts it there. */
  site: number;
  /** The call that has made it, or `NONE`. */
  made: number;
  /** Its own function, with those that it wraps. */
  functions: readonly number[];
}

/** An entry point, in terms of nodes. */
export interface Entrance extends Pick<EntryPoint, 'kind' | 'method' | 'access'> {
  path: RoutePath;
  /** It is on a router that nothing was seen to mount. */
  isLoose: boolean;
  /** The call that adds it. */
  site: number;
  /** The function inside all wrappers, the class that stands for it, or `NONE` for a library's. */
  handler: number;
  /** Where to point a reader to: the handler's name, below any decorators. */
  start: number;
  /** The other methods of a view's class, which its framework calls for the same request. */
  helpers: readonly number[];
  /** The libraries' classes that its view inherits from. */
  bases: readonly string[];
  chain: readonly Stage[];
  /** Its key is one that no user holds, as a webhook's is. */
  isForPeers: boolean;
  /** The code that decides `access`. */
  check: { node: number; note: string } | undefined;
}

/** The application's entry points, and which code each of them runs. */
export class Entrances {
  readonly all: Entrance[] = [];
  /** Those in which an entry point is added. */
  readonly modules: Set<LinkedModule> = new Set();

  private readonly byHandler: MultiMap<number, Entrance> = new MultiMap();
  private readonly byStage: MultiMap<number, Entrance> = new MultiMap();
  private readonly byHelper: MultiMap<number, Entrance> = new MultiMap();

  constructor(
    private readonly program: Program,
    private readonly calls: CallGraph,
  ) {}

  add(entrance: Entrance): void {
    this.all.push(entrance);
    this.modules.add(this.program.moduleOf(Math.max(entrance.site, 0)));
    if (entrance.handler !== NONE) this.byHandler.add(entrance.handler, entrance);
    for (const fn of entrance.helpers) this.byHelper.add(fn, entrance);
    for (const fn of new Set(entrance.chain.flatMap(({ functions }) => functions)))
      this.byStage.add(fn, entrance);
  }

  /** Whether a framework calls the function for some entry point. */
  runs(fn: number): boolean {
    return this.byHandler.has(fn) || this.byStage.has(fn);
  }

  /** Those whose handler holds the node. */
  around(node: number): readonly Entrance[] {
    let fn = this.program.owner(node);
    while (fn !== NONE && !this.runs(fn) && !this.byHelper.has(fn)) fn = this.program.owner(fn);
    return (this.byHandler.has(fn) ? this.byHandler : this.byHelper).get(fn);
  }

  /** Those whose handler or middleware holds the node, or calls the code that does. */
  reaching(node: number): ReadonlySet<Entrance> {
    return this.running(this.program.owner(node));
  }

  private readonly running = memoized((start: number): ReadonlySet<Entrance> => {
    const { program, calls } = this;
    const found = new Set<Entrance>();
    const seen = new Set([start]);
    for (const fn of seen) {
      if (fn === NONE || program.owner(fn) === NONE) continue;
      for (const entrance of [...this.byHandler.get(fn), ...this.byStage.get(fn)])
        found.add(entrance);
      // Its other callers are wrappers, which also run other handlers.
      if (this.runs(fn)) continue;
      const callers = calls.callers.get(fn).filter(({ kind }) => kind !== 'guessed');
      for (const { site } of callers) seen.add(program.owner(site));
      if (callers.length > 0) continue;
      for (const entrance of this.byHelper.get(fn)) found.add(entrance);
      seen.add(program.owner(fn));
    }
    return found;
  });
}
