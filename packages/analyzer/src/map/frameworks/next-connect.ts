import { isThing, native, scalar, stringOf, textOf } from '../../evaluate/values.js';
import type { Call, Thing, Value } from '../../evaluate/values.js';
import { VERBS, coreOf, regexOf, type Application, type Framework } from '../framework.js';
import { links } from '../links.js';
import { covers, joinPaths, readPath, samplePath } from '../paths.js';
import { Styles, type Link, type Router } from '../router.js';
import { FILE_ROUTER } from './file-project.js';
import { handsOn } from './ordered.js';

const EVERYWHERE = { pattern: '', isPrefix: true, isRegex: true };

/**
 * `next-connect` gives one file of Next.js middleware, and a handler for each method. Its paths are
 * tested against the whole URL. A route is listed at its file's path, and keeps its own in `options`.
 */
export function nextConnect(app: Application): Framework {
  const { m } = app;

  /** The path that a call starts with, which is empty for all paths, and the rest. */
  function split({ values }: Call): [path: string, rest: readonly Value[]] {
    const [first, ...rest] = values;
    const isPath =
      first !== undefined &&
      (first.is === 'scalar' ||
        regexOf(app, first) !== undefined ||
        (rest.length > 0 &&
          first.is !== 'function' &&
          /path|prefix|url|base/i.test(isThing(first) ? first.label : '')));
    return isPath ? [textOf(first).replace(/^[/*]$/, ''), rest] : ['', values];
  }

  function limited(link: Link, pattern: string, isPrefix: boolean): Link {
    if (pattern === '') return link;
    const skips: Link['skips'] = (route, url) => {
      const own = stringOf(route.options);
      const path = own ? samplePath(readPath(own)) : url;
      const runs = covers(m.r.patterns, { pattern, isPrefix }, path);
      // A path within a mounted router is one below its base, which is not followed.
      if (runs) return link.skips ? undefined : false;
      return runs === false && (own || route.path.placeholders.length === 0) ? true : undefined;
    };
    return { ...link, skips };
  }

  /** The middleware of a router that is used stays in force for what follows it. */
  function include(router: Router, inner: Router, base: string): void {
    inner.isMounted = true;
    for (const part of [...inner.parts]) {
      m.spend(1);
      if (base === '') router.parts.push(part);
      else if (part.is === 'use')
        router.use(
          EVERYWHERE,
          part.links.map((link) => limited(link, base, true)),
          part.methods,
        );
      else if (part.is === 'route') {
        const own = joinPaths([base, stringOf(part.route.options) ?? ''], false);
        router.add({ ...part.route, options: scalar(own) });
      }
    }
  }

  function use(router: Router, call: Call): void {
    const [base, rest] = split(call);
    for (const link of links(app, rest, Styles.express, call.site)) {
      const inner = app.routerOf(link.value);
      if (inner) include(router, inner, base);
      else router.use(EVERYWHERE, [limited(link, base, true)]);
    }
  }

  function add(router: Router, call: Call, method: string): void {
    const [path, rest] = split(call);
    const chain = links(app, rest, Styles.express, call.site);
    const handler = chain.at(-1);
    if (!handler) return;
    if (method === 'ALL' && (handsOn(app, handler.value, Styles.express) ?? !coreOf(handler.value)))
      return router.use(
        EVERYWHERE,
        chain.map((link) => limited(link, path, false)),
      );
    router.add({
      methods: [method],
      path: '',
      options: scalar(path),
      chain: chain.slice(0, -1),
      handler,
      handlerType: 'NextApiHandler',
    });
  }

  function create(from?: Router): Thing {
    const holder = m.make('object');
    const router = app.router(FILE_ROUTER, holder);
    if (from) include(router, from, '');
    const method = (name: string, run: (call: Call) => void): Thing =>
      holder.set(
        name,
        native((call) => (run(call), holder), name),
      );
    method('use', (call) => use(router, call));
    method('handler', () => undefined);
    for (const verb of [...VERBS, 'all'])
      method(verb, (call) => add(router, call, verb.toUpperCase()));
    return holder.define('clone', () => create(router));
  }

  return {
    packages: /^next-connect$/,
    calls: { '': () => create(), createRouter: () => create() },
  };
}
