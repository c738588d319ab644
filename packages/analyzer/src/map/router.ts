import type { EntryPoint } from '@bug-hunter/contracts';
import { Reach } from '../evaluate/frame.js';
import type { Machine } from '../evaluate/machine.js';
import type { Thing, Value } from '../evaluate/values.js';
import { noteClosure } from '../evaluate/wrappers.js';
import { MultiMap } from '../program/multi-map.js';
import type { LinkedModule } from '../program/program.js';
import type { RoutePath } from '../resolve/entrances.js';
import type { Scope } from './paths.js';

/** How a framework calls a part of a chain, and how that part lets a request go on. */
export interface Style {
  /** `next`: it calls that. `returns`: it ends without an error. `truthy`, `nothing`: it gives that. */
  passes: 'next' | 'returns' | 'truthy' | 'nothing';
  /** `declared` parameters say by their names, types and decorators what they take. */
  takes: readonly ('context' | 'next' | 'input' | 'view')[] | 'declared';
}

export const Styles = {
  express: { passes: 'next', takes: ['context', 'context', 'next'] },
  pair: { passes: 'next', takes: ['context', 'next'] },
  wrapper: { passes: 'next', takes: 'declared' },
  context: { passes: 'next', takes: ['context', 'input', 'input'] },
  hook: { passes: 'returns', takes: ['context', 'context', 'next'] },
  declared: { passes: 'returns', takes: 'declared' },
  predicate: { passes: 'truthy', takes: ['context', 'context'] },
  permission: { passes: 'truthy', takes: ['context', 'view'] },
  before: { passes: 'nothing', takes: 'declared' },
  lambda: { passes: 'returns', takes: ['context', 'context', 'input'] },
  bare: { passes: 'returns', takes: ['input', 'input', 'input'] },
  callable: { passes: 'returns', takes: ['input', 'context'] },
  resolverCheck: { passes: 'truthy', takes: ['input', 'context'] },
  /** `func(w, r)`, which lets a request go on by calling the handler that it was made around. */
  http: { passes: 'next', takes: ['context', 'context', 'input'] },
  /** Echo's and Fiber's `func(c) error`, which calls the next handler. */
  chained: { passes: 'next', takes: ['context'] },
  /** Gin's `func(c)`. The chain goes on unless it aborts. */
  aborting: { passes: 'returns', takes: ['context'] },
  /** Macaron's, whose parameters are filled by their types. The chain goes on until one replies. */
  injected: { passes: 'returns', takes: 'declared' },
  /** A method of a service or a resolver, `func(ctx, input…) (result, error)`. */
  served: { passes: 'returns', takes: ['context', 'input', 'input', 'input', 'input'] },
  /** The same, where the request or the stream that follows also holds the headers. */
  connected: { passes: 'returns', takes: ['context', 'context', 'context'] },
  /** gRPC's `func(request, stream) error`. */
  streaming: { passes: 'returns', takes: ['input', 'context'] },
  /** gRPC's `func(ctx, request, info, next)` and `func(server, stream, info, next)`. */
  unaryInterceptor: { passes: 'next', takes: ['context', 'input', 'context', 'next'] },
  streamInterceptor: { passes: 'next', takes: ['input', 'context', 'context', 'next'] },
  /** gqlgen's `func(ctx, parent, next)`. */
  directive: { passes: 'next', takes: ['context', 'input', 'next'] },
  /** Connect's interceptors, oapi-codegen's strict middleware and go-restful's filters. */
  intercepting: { passes: 'next', takes: ['context', 'context', 'context'] },
  action: { passes: 'returns', takes: ['input', 'input', 'context'] },
} as const satisfies Record<string, Style>;

/** A middleware, a guard, a hook or a handler. */
export interface Link {
  value: Value;
  style: Style;
  /** The call that puts it there. */
  site: number;
  /** The instance whose method it is. `view` is the one that the framework makes for the request. */
  self?: Thing | 'view' | undefined;
  name?: string | undefined;
  /** It is added only with a setting that is off by default. */
  isUnlikely?: boolean | undefined;
  /** It may not run for the route whose chain it is in. */
  isDoubtful?: boolean | undefined;
  /** Whether it leaves a route out. Nothing when that cannot be told. */
  skips?: ((route: Omit<Entry, 'chain'>, url: string) => boolean | undefined) | undefined;
  /** The start of the path, which its router takes off before it runs. */
  base?: string | undefined;
  /** What FastAPI's `Security(…)` asks of it. */
  scopes?: Value | undefined;
  /** What a declaration says, where there is no code to run. */
  declares?: 'user' | 'role' | 'unknown' | undefined;
}

export interface Route {
  kind: EntryPoint['kind'];
  /** None for a kind that has no methods. */
  methods: readonly string[];
  path: string;
  chain: readonly Link[];
  handler: Link;
  /** The type that the models give a handler of this framework. */
  handlerType?: string | undefined;
  /** The class that answers, what the framework sets on its instance, and whether that is the request too. */
  view?: { type: Thing; fields?: Readonly<Record<string, Value>>; isRequest?: boolean } | undefined;
  /** The options that it was added with. */
  options?: Value | undefined;
  /** What the framework calls it. */
  endpoint?: string | undefined;
  /** A library's declaration has taken it out of the checks that hold for all. */
  isExempt?: boolean | undefined;
  /** It is a view of Django's REST framework. */
  isRest?: boolean | undefined;
  /** It is no entry point, but the request to a page of Next.js that runs a server action. */
  page?: Page | undefined;
}

/** Unless it says otherwise, it is a route of HTTP with no chain of its own. */
export type NewRoute = Pick<Route, 'path' | 'handler'> & Partial<Route>;

export interface Page {
  /** The folder of its package. */
  dir: string;
  /** The files that it is built from. */
  own: readonly LinkedModule[];
  /** Those that may be drawn with it. */
  beside: readonly LinkedModule[];
}

/** A route with its whole path and chain. */
export interface Entry extends Omit<Route, 'methods' | 'path'> {
  method: string | undefined;
  path: RoutePath;
  /** Where it is asked for, if its path is only a name. */
  url?: string | undefined;
  /** The type of its router. */
  framework: string;
  /** Those on the way to it, outermost first. */
  routers: readonly Router[];
  /** It is known from where the application starts, so nothing unseen runs before it. */
  isRooted: boolean;
}

export type Part =
  | { is: 'route'; route: Route; isUnlikely: boolean }
  | { is: 'use'; scope: Scope; links: readonly Link[]; methods?: readonly string[] | undefined }
  | {
      is: 'mount';
      path: string;
      router: Router;
      links: readonly Link[];
      replacesPrefix: boolean;
      isUnlikely: boolean;
    };

/** Routes, middleware and other routers, in the order in which they were added. */
export class Router {
  parts: Part[] = [];
  /** These run for each of its routes, whenever they were added. */
  readonly hooks: Link[] = [];
  /** These run for every route of the application that it is mounted in. */
  readonly globalHooks: Link[] = [];
  prefix: string = '';
  /** Requests start here, unless something mounts it. */
  isRoot: boolean = false;
  isMounted: boolean = false;
  /** A model row gives its path, and says nothing of what runs before it. */
  isPlaced: boolean = false;
  /** Its middleware stays in force for the routes that its parent adds after it. */
  leaks: boolean = false;
  keepsSlash: boolean = false;
  /** Paths are put together as they are, with no slash between. */
  isVerbatim: boolean = false;
  /** Its routes have names, and are all asked for at the one path where it is put. */
  isEndpoint: boolean = false;
  /** What comes before the name of each endpoint. */
  name: string = '';

  /** By the name of a parameter, what runs before each of its own routes that has one. */
  readonly loaders: MultiMap<string, Link> = new MultiMap();

  constructor(
    readonly type: string,
    private readonly m: Machine,
  ) {}

  use(scope: Scope, links: readonly Link[], methods?: readonly string[]): void {
    if (links.length > 0) this.parts.push({ is: 'use', scope, links, methods });
  }

  add({ kind = 'http', methods = [], chain = [], ...rest }: NewRoute): void {
    const route = { ...rest, kind, methods, chain };
    noteClosure(this.m, route.handler.value);
    this.parts.push({ is: 'route', route, isUnlikely: this.m.reach === Reach.Unlikely });
  }

  mount(
    path: string,
    router: Router,
    links: readonly Link[] = [],
    replacesPrefix: boolean = false,
  ): void {
    router.isMounted = true;
    const isUnlikely = this.m.reach === Reach.Unlikely;
    this.parts.push({ is: 'mount', path, router, links, replacesPrefix, isUnlikely });
  }
}
