import type { Patterns } from '../regex/patterns.js';
import { HOLE } from '../resolve/constants.js';
import { covers, joinPaths, readPath, samplePath, type Scope } from './paths.js';
import type { Entry, Link, Part, Route, Router } from './router.js';

const MAX_DEPTH = 20;
/** Routers that mount each other twice over have exponentially many paths. */
const MAX_ENTRIES = 20_000;
/** Of the parts that are visited, and of the tests of a middleware against a route. */
const MAX_WORK = 5_000_000;

type Use = Pick<Extract<Part, { is: 'use' }>, 'links' | 'methods'> & { scope?: Scope | undefined };

interface Way {
  parts: readonly string[];
  routers: readonly Router[];
  /** All that may run before a route, in order. A router that leaks adds to its parent's. */
  uses: Use[];
  isRooted: boolean;
  /** It is there only with a setting that is off by default. */
  isUnlikely: boolean;
}

function globalHooks(root: Router): Link[] {
  const all = new Set([root]);
  for (const { parts } of all)
    for (const part of parts) if (part.is === 'mount') all.add(part.router);
  return [...all].flatMap((router) => router.globalHooks);
}

/** Gives each route below the routers that nothing mounts its whole path and its chain. */
export class Flattening {
  readonly entries: Entry[] = [];
  private work: number = 0;

  constructor(
    routers: readonly Router[],
    private readonly patterns: Patterns,
  ) {
    for (const router of routers.filter(({ isMounted }) => !isMounted)) {
      const uses = [{ links: globalHooks(router) }];
      this.visit(
        router,
        { parts: [], routers: [], uses, isRooted: router.isRoot, isUnlikely: false },
        router.prefix,
      );
    }
  }

  get isCut(): boolean {
    return this.work > MAX_WORK || this.entries.length >= MAX_ENTRIES;
  }

  private visit(router: Router, above: Way, prefix: string): void {
    if (above.routers.includes(router) || above.routers.length > MAX_DEPTH) return;
    const parts = [...above.parts, prefix];
    const uses = router.leaks ? above.uses : [...above.uses];
    const way = { ...above, parts, routers: [...above.routers, router], uses };
    const whole = (path: string): string =>
      joinPaths(router.isVerbatim ? [parts.join('') + path] : [...parts, path], router.keepsSlash);
    if (router.hooks.length > 0) uses.push({ links: router.hooks });
    for (const part of router.parts) {
      this.work += part.is === 'use' ? 1 : uses.length + MAX_DEPTH;
      if (this.isCut) return;
      if (part.is === 'route') {
        this.add(part.route, whole(part.route.path), router, {
          ...way,
          isUnlikely: way.isUnlikely || part.isUnlikely,
        });
      } else if (part.is === 'use') {
        const { scope, links } = part;
        const strips = router.type === 'ExpressRouter' && !scope.isRegex;
        const base = strips ? whole(scope.isPrefix ? scope.pattern : '') : undefined;
        uses.push({
          ...part,
          links: links.map((link) => ({ ...link, base })),
          scope: scope.isRegex ? scope : { ...scope, pattern: whole(scope.pattern) },
        });
      } else {
        const below = router.leaks && part.router.leaks ? uses : [...uses];
        const scope = router.leaks ? { pattern: whole(part.path), isPrefix: true } : undefined;
        if (part.links.length > 0) below.push({ links: part.links, scope });
        const inner = {
          ...way,
          parts: [...parts, part.path],
          uses: below,
          isUnlikely: way.isUnlikely || part.isUnlikely,
        };
        this.visit(part.router, inner, part.replacesPrefix ? '' : part.router.prefix);
      }
    }
  }

  private add(
    { methods, chain: own, ...route }: Route,
    whole: string,
    router: Router,
    way: Way,
  ): void {
    // A socket has a URL, or the name of an event.
    const hasUrl = route.kind === 'http' || /^\/\S*$/.test(route.path);
    const path = hasUrl ? readPath(whole) : { text: route.path, placeholders: [] };
    // A helper that adds routes has been run without its arguments.
    if (!way.isRooted && path.text === `/${HOLE}`) return;
    const url = samplePath(router.isEndpoint ? readPath(joinPaths(way.parts, false)) : path);
    const endpoint =
      route.endpoint &&
      [...way.routers.map(({ name }) => name), route.endpoint].filter(Boolean).join('.');
    const loaders = path.placeholders.flatMap(({ name }) => router.loaders.get(name));
    for (const method of methods.length > 0 ? methods : [undefined]) {
      const entry = {
        ...route,
        method,
        path,
        url: router.isEndpoint ? url : undefined,
        endpoint,
        framework: router.type,
        routers: way.routers,
        isRooted: way.isRooted,
        chain: [] as Link[],
      };
      const uses: Use[] = [...way.uses, { links: [...loaders, ...own] }];
      for (const { scope, links, methods: only } of uses) {
        if (only && method !== 'ALL' && !only.includes(method ?? '')) continue;
        const runs = !scope || covers(this.patterns, scope, url);
        for (const link of runs === false ? [] : links) {
          const skips = link.skips ? link.skips(entry, url) : false;
          const isDoubtful =
            !runs ||
            skips === undefined ||
            (link.isUnlikely && !way.isUnlikely) ||
            (only && method === 'ALL');
          if (!skips) entry.chain.push(isDoubtful ? { ...link, isDoubtful } : link);
        }
      }
      this.work += entry.chain.length;
      this.entries.push(entry);
    }
  }
}
