import type { Patterns } from '../regex/patterns.js';
import { covers, joinPaths, readPath, samplePath, type Scope } from './paths.js';
import type { Entry, Link, Part, Router } from './router.js';

const MAX_DEPTH = 20;
/** Routers that mount each other twice over have exponentially many paths. */
export const MAX_ENTRIES = 50_000;

type Use = Pick<Extract<Part, { is: 'use' }>, 'links' | 'methods'> & { scope?: Scope };

interface Way {
  parts: readonly string[];
  routers: readonly Router[];
  /** All that may run before a route, in order. A router that leaks adds to its parent's. */
  uses: Use[];
  isRooted: boolean;
}

function globalHooks(router: Router, seen: Set<Router> = new Set()): Link[] {
  if (seen.has(router)) return [];
  seen.add(router);
  return [
    ...router.globalHooks,
    ...router.parts.flatMap((part) => (part.is === 'mount' ? globalHooks(part.router, seen) : [])),
  ];
}

/** The routes below the routers that nothing mounts, each with its whole path and its chain. */
export function flattenRouters(routers: readonly Router[], patterns: Patterns): Entry[] {
  const entries: Entry[] = [];
  let visits = 0;
  const visit = (router: Router, way: Way, prefix: string): void => {
    if (way.routers.includes(router) || way.routers.length > MAX_DEPTH || visits++ > MAX_ENTRIES)
      return;
    const parts = [...way.parts, prefix];
    const uses = router.leaks ? way.uses : [...way.uses];
    const whole = (path: string): string =>
      joinPaths(router.isVerbatim ? [parts.join('') + path] : [...parts, path], router.keepsSlash);
    if (router.hooks.length > 0) uses.push({ links: router.hooks });
    for (const part of router.parts) {
      if (part.is === 'use') {
        const { scope } = part;
        const base =
          router.type === 'ExpressRouter' && !scope.isRegex
            ? whole(scope.isPrefix ? scope.pattern : '')
            : undefined;
        uses.push({
          ...part,
          links: part.links.map((link) => ({ ...link, base })),
          scope: scope.isRegex ? scope : { ...scope, pattern: whole(scope.pattern) },
        });
      } else if (part.is === 'mount') {
        const below = router.leaks && part.router.leaks ? uses : [...uses];
        const scope = router.leaks ? { pattern: whole(part.path), isPrefix: true } : undefined;
        below.push({ links: part.links, scope });
        const inner = {
          ...way,
          parts: [...parts, part.path],
          routers: [...way.routers, router],
          uses: below,
        };
        visit(part.router, inner, part.replacesPrefix ? '' : part.router.prefix);
      } else if (entries.length < MAX_ENTRIES) {
        const { methods, path: own, chain, endpoint, ...route } = part.route;
        const path = route.kind === 'http' ? readPath(whole(own)) : { text: own, placeholders: [] };
        const url = samplePath(path);
        const names = [...way.routers, router].map(({ name }) => name);
        for (const method of methods.length > 0 ? methods : [undefined]) {
          const before = uses
            .filter((use) => !use.methods || use.methods.includes(method ?? ''))
            .flatMap(({ scope, links }) => {
              const runs = !scope || links.length === 0 || covers(patterns, scope, url);
              return runs === undefined
                ? links.map((link) => ({ ...link, isDoubtful: true }))
                : runs
                  ? links
                  : [];
            });
          const name = endpoint && [...names, endpoint].filter(Boolean).join('.');
          entries.push({
            ...route,
            method,
            path,
            endpoint: name,
            chain: [...before, ...chain],
            isRooted: way.isRooted,
          });
        }
      }
    }
  };
  for (const router of routers.filter(({ isMounted }) => !isMounted)) {
    const uses = [{ links: globalHooks(router) }];
    visit(router, { parts: [], routers: [], uses, isRooted: router.isRoot }, router.prefix);
  }
  return entries;
}
