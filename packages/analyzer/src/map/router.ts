import type { EntryPoint } from '@bug-hunter/contracts';
import type { Thing, Value } from '../evaluate/values.js';
import type { RoutePath } from '../resolve/entrances.js';
import type { Scope } from './paths.js';

/** How a framework calls a part of a chain, and how that part lets a request go on. */
export interface Style {
  /** `next`: it calls that. `returns`: it ends without an error. `truthy`, `nothing`: it gives that. */
  passes: 'next' | 'returns' | 'truthy' | 'nothing';
  /** `declared` parameters say by their names, types and decorators what they take. */
  takes: readonly ('context' | 'next' | 'input')[] | 'declared';
}

export const Styles = {
  express: { passes: 'next', takes: ['context', 'context', 'next'] },
  pair: { passes: 'next', takes: ['context', 'next'] },
  wrapper: { passes: 'next', takes: 'declared' },
  hook: { passes: 'returns', takes: ['context', 'context', 'next'] },
  declared: { passes: 'returns', takes: 'declared' },
  predicate: { passes: 'truthy', takes: ['context', 'context'] },
  before: { passes: 'nothing', takes: 'declared' },
  bare: { passes: 'returns', takes: ['input', 'input', 'input'] },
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
  /** It is there only with a setting that is off by default, or perhaps not for this path. */
  isDoubtful?: boolean | undefined;
  /** The start of the path, which its router takes off before it runs. */
  base?: string | undefined;
  /** What a declaration says, where there is no code to run. */
  declares?: 'user' | 'role' | undefined;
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
  /** The class that answers, and what the framework sets on its instance. */
  view?: { type: Thing; fields?: Readonly<Record<string, Value>> } | undefined;
  /** What the framework calls it. */
  endpoint?: string | undefined;
  /** A library's declaration has taken it out of the checks that hold for all. */
  isExempt?: boolean | undefined;
}

/** A route with its whole path and chain. */
export interface Entry extends Omit<Route, 'methods' | 'path'> {
  method: string | undefined;
  path: RoutePath;
  /** It is known from where the application starts, so nothing unseen runs before it. */
  isRooted: boolean;
}

export type Part =
  | { is: 'route'; route: Route }
  | { is: 'use'; scope: Scope; links: readonly Link[]; methods?: readonly string[] | undefined }
  | { is: 'mount'; path: string; router: Router; links: readonly Link[]; replacesPrefix?: boolean };

/** Routes, middleware and other routers, in the order in which they were added. */
export class Router {
  readonly parts: Part[] = [];
  /** These run for each of its routes, whenever they were added. */
  readonly hooks: Link[] = [];
  /** These run for every route of the application that it is mounted in. */
  readonly globalHooks: Link[] = [];
  prefix: string = '';
  /** Requests start here, unless something mounts it. */
  isRoot: boolean = false;
  isMounted: boolean = false;
  /** Its middleware stays in force for the routes that its parent adds after it. */
  leaks: boolean = false;
  keepsSlash: boolean = false;
  /** Paths are put together as they are, with no slash between. */
  isVerbatim: boolean = false;
  /** What comes before the name of each endpoint. */
  name: string = '';

  constructor(readonly type: string) {}

  add(route: Route): void {
    this.parts.push({ is: 'route', route });
  }

  mount(
    path: string,
    router: Router,
    links: readonly Link[] = [],
    replacesPrefix: boolean = false,
  ): void {
    router.isMounted = true;
    this.parts.push({ is: 'mount', path, router, links, replacesPrefix });
  }
}
