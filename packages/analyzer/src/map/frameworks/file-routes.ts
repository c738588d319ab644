import { Op } from '@bug-hunter/code-index/internal';
import {
  NULL,
  flatten,
  isNull,
  isThing,
  native,
  stringOf,
  textOf,
  type Value,
} from '../../evaluate/values.js';
import type { LinkedModule } from '../../program/program.js';
import { nodesIn } from '../../program/structure.js';
import { isWithin } from '../../resolve/conventions.js';
import { VERBS, coreOf, each, links, type Application, type Framework } from '../framework.js';
import { Styles, type Link, type Router, type Style } from '../router.js';

const METHODS = [...VERBS, 'all'].map((verb) => verb.toUpperCase());
const ONE_OBJECT: Style = { passes: 'next', takes: ['context'] };

/** `[id]`, `[[id]]`, `[...rest]` and `[id=int]` name parameters, and `(group)` and `@slot` nothing. */
function bracketed(path: string): string {
  return path
    .replace(/(?:^|\/)(?:\([^/]*\)|@[^/]*)(?=\/|$)/g, '')
    .replace(
      /\[+(\.{3})?([\w-]+)(?:=\w+)?\]+/g,
      (_, rest: string | undefined, name: string) =>
        `{${name.replaceAll('-', '_')}${rest ? '*' : ''}}`,
    );
}

/** Remix writes segments with dots or folders between them, and `_` before one that is no part of the URL. */
function dotted(path: string): string {
  const segments =
    path
      .replace(/\+(?=\/)/g, '')
      .replace(/\/(?:route|index|_layout)$/, '')
      .match(/(?:\[[^\]]*\]|[^./])+/g) ?? [];
  return segments
    .filter((segment) => !segment.startsWith('_'))
    .map((segment) =>
      segment
        .replace(/^\((.*)\)$|_$/, '$1')
        .replace(/^\$$/, '*')
        .replace(/\$(\w+)/, '{$1}')
        .replace(/[[\]]/g, ''),
    )
    .join('/');
}

/** The frameworks whose routes are the names of files. */
export function fileRoutes(app: Application): Framework {
  const { m } = app;
  const exported = ({ base, path }: LinkedModule, name: string): Value | undefined => {
    // Most files in these folders export no handler, and need not be run.
    if (name !== 'default' && !app.files.read(path).includes(name)) return undefined;
    const all = m.exportsOf(base);
    const value = name === 'default' && all.is === 'function' ? all : m.member(all, name);
    const isWritten = isThing(all) && (all === value || all.fields?.has(name));
    return isNull(value) || !isWritten ? undefined : value;
  };

  /** The methods that a handler for all of them tells apart. */
  function testedMethods(handler: Value): string[] {
    const { program } = m;
    const fn = coreOf(handler)?.node;
    const tested = (fn === undefined ? [] : nodesIn(program, fn))
      .filter(
        (node) =>
          program.op(node) === Op.Operator &&
          program.operands(node).some((at) => program.text(program.origin(at)) === 'method'),
      )
      .flatMap((node) => program.operands(node).map((at) => program.text(at)))
      .filter((text) => METHODS.includes(text) && text !== 'OPTIONS');
    return tested.length > 0 ? [...new Set(tested)] : ['ALL'];
  }

  function project(
    dir: string,
    dependencies: readonly string[],
    modules: readonly LinkedModule[],
  ): void {
    const router = Object.assign(app.router('Files'), { isRoot: true });
    const uses = (name: RegExp): boolean =>
      dependencies.some((dependency) => name.test(dependency));
    const files = (pattern: RegExp): [LinkedModule, string[]][] =>
      modules.flatMap((module): [LinkedModule, string[]][] => {
        const match = pattern.exec(
          module.path.slice(dir.length).replace(/^\/|\.[cm]?[jt]sx?$/g, ''),
        );
        return match ? [[module, match.slice(1)]] : [];
      });
    const linked = (module: LinkedModule, name: string, style: Style): Link[] =>
      links(app, [exported(module, name)], style, module.base);
    const add = (
      module: LinkedModule,
      name: string,
      path: string,
      methods: readonly string[] | undefined,
      handlerType: string,
      chain: Link[] = [],
    ): void => {
      for (const handler of linked(module, name, Styles.hook))
        router.add({
          kind: 'http',
          methods: methods ?? testedMethods(handler.value),
          path,
          chain,
          handler,
          handlerType,
        });
    };
    const addVerbs = (module: LinkedModule, path: string, type: string): void =>
      METHODS.forEach((method) => add(module, method, path, [method], type));
    const above = (layouts: [LinkedModule, string[]][], folder: string, name: string): Link[] =>
      layouts
        .filter(([, [at = '']]) => folder.startsWith(at))
        .sort(([, a], [, b]) => (a[0]?.length ?? 0) - (b[0]?.length ?? 0))
        .flatMap(([layout]) => linked(layout, name, Styles.hook));

    for (const [module] of uses(/^next$/) ? files(/^(?:src\/)?(?:middleware|proxy)$/) : [])
      nextMiddleware(router, module);
    for (const [module, [path = '']] of files(/(?:^|\/)app\/((?:.*\/)?)route$/))
      if (!/(?:^|\/)(?:_|routes\/)/.test(path)) addVerbs(module, bracketed(path), 'NextHandler');
    if (!uses(/^astro$/))
      for (const [module, [path = '']] of files(/(?:^|\/)pages\/(api(?:\/.*?)?)(?:\/index)?$/))
        add(module, 'default', bracketed(path), undefined, 'NextApiHandler');
    if (uses(/^next$/)) {
      const layouts = files(/^(?:src\/)?app\/((?:.*\/)?)layout$/);
      for (const [module, [path = '']] of files(/^(?:src\/)?app\/((?:.*\/)?)page$/))
        add(
          module,
          'default',
          bracketed(path),
          ['GET'],
          'NextPage',
          above(layouts, path, 'default'),
        );
      for (const [module, [path = '']] of files(/^(?:src\/)?pages\/(?!api\/|_)(.*?)(?:\/?index)?$/))
        add(module, 'getServerSideProps', bracketed(path), ['GET'], '');
    }

    for (const [module] of files(/^src\/hooks\.server$/))
      router.hooks.push(...linked(module, 'handle', ONE_OBJECT));
    for (const [module, [path = '']] of files(/(?:^|\/)routes\/((?:.*\/)?)\+server$/))
      addVerbs(module, bracketed(path), 'RequestEventHandler');
    for (const [module, [path = '']] of files(/(?:^|\/)routes\/((?:.*\/)?)\+page\.server$/)) {
      add(
        module,
        'load',
        bracketed(path),
        ['GET'],
        'RequestEventHandler',
        above(files(/(?:^|\/)routes\/((?:.*\/)?)\+layout\.server$/), path, 'load'),
      );
      const actions = exported(module, 'actions');
      for (const [name, value] of isThing(actions) ? (actions.fields ?? []) : []) {
        const handler = { value, style: Styles.hook, site: module.base };
        router.add({
          kind: 'http',
          methods: ['POST'],
          path: bracketed(path).replace(/\/$/, '') + (name === 'default' ? '' : `?/${name}`),
          chain: [],
          handler,
          handlerType: 'RequestEventHandler',
        });
      }
    }

    const declared = new Map(
      files(/^(?:app|src)\/routes$/).flatMap(([module]) =>
        routeConfig(exported(module, 'default'), ''),
      ),
    );
    for (const [module, [path = '']] of files(/(?:^|\/)(?:app|src)\/(.+)$/)) {
      const route =
        declared.get(path) ??
        (path.startsWith('routes/') ? dotted(path.slice('routes'.length)) : undefined);
      if (route === undefined) continue;
      add(module, 'loader', route, ['GET'], 'RequestEventHandler');
      add(module, 'action', route, ['POST'], 'RequestEventHandler');
    }

    if (uses(/^astro$/)) {
      for (const [module] of files(/^src\/middleware(?:\/index)?$/))
        router.hooks.push(...linked(module, 'onRequest', Styles.pair));
      for (const [module, [path = '']] of files(/^src\/pages\/(.*?)(?:\/?index)?$/))
        addVerbs(module, bracketed(path), 'RequestEventHandler');
    }

    const h3 = (module: LinkedModule): boolean =>
      uses(/^(?:nuxt|nitro|nitropack|h3)$/) || /eventHandler/i.test(app.files.read(module.path));
    for (const [module] of files(/(?:^|\/)server\/middleware\/.*$/))
      if (h3(module)) router.hooks.push(...linked(module, 'default', Styles.hook));
    for (const [module, [path = '', verb]] of files(
      /(?:^|\/)server\/(?:routes\/|(?=api\/))(.*?)(?:\/?index)?(?:\.(get|post|put|patch|delete|head|options))?$/,
    )) {
      if (h3(module))
        add(
          module,
          'default',
          bracketed(path),
          verb ? [verb.toUpperCase()] : undefined,
          'H3Handler',
        );
    }
    for (const [module, [path = '']] of files(
      /^functions\/(?!.*_middleware$)(.*?)(?:\/?index)?$/,
    )) {
      for (const verb of ['', ...VERBS])
        add(
          module,
          `onRequest${verb.replace(/^./, (first) => first.toUpperCase())}`,
          bracketed(path),
          [verb.toUpperCase() || 'ALL'],
          'RequestEventHandler',
        );
    }
  }

  /** The files that React Router's `routes.ts` names, each with its path. */
  function routeConfig(value: Value | undefined, before: string): [file: string, path: string][] {
    return flatten(value).flatMap((route): [string, string][] => {
      const { name, call } = (isThing(route) && route.library) || {};
      if (!call || before.length > 500) return [];
      const hasPath = name === 'route' || name === 'prefix';
      const path = hasPath ? `${before}/${textOf(call.values[0])}` : before;
      const file = name === 'prefix' ? undefined : stringOf(call.values[hasPath ? 1 : 0]);
      const own: [string, string][] =
        file === undefined ? [] : [[file.replace(/^\.\/|\.\w+$/g, ''), path]];
      return [
        ...own,
        ...routeConfig(
          call.values.find(({ is }) => is === 'list'),
          path,
        ),
      ];
    });
  }

  function nextMiddleware(router: Router, module: LinkedModule): void {
    const found = links(
      app,
      ['middleware', 'proxy', 'default'].map((name) => exported(module, name)),
      Styles.hook,
      module.base,
    ).slice(0, 1);
    const matcher = m.member(exported(module, 'config') ?? NULL, 'matcher');
    const patterns = flatten(matcher).map((one) =>
      textOf(one.is === 'object' ? m.member(one, 'source') : one),
    );
    if (patterns.length === 0) router.hooks.push(...found);
    // One regular expression, so that the middleware is in the chain once.
    const sources = patterns.map((one) =>
      one
        .replace(/\/:\w+\*/g, '(?:/.*)?')
        .replace(/:\w+\+/g, '.+')
        .replace(/(?<!\?):\w+(?!\()/g, '[^/]+')
        .replace(/(?<!\?):\w+/g, ''),
    );
    if (sources.length > 0)
      router.parts.push({
        is: 'use',
        scope: { pattern: `^(?:${sources.join('|')})/?$`, isPrefix: false, isRegex: true },
        links: found,
      });
  }

  return {
    packages: /^(?:@sveltejs\/kit|astro:middleware|astro|h3|#imports|react|)$/,
    calls: {
      sequence: ({ values }) => m.list(values),
      ...each(
        'defineMiddleware cache',
        () =>
          ({ values }) =>
            values[0],
      ),
      ...each('defineEventHandler eventHandler', () => ({ values: [given] }) => {
        if (given?.is !== 'object') return given;
        const [hooks, handler] = [
          flatten(m.member(given, 'onRequest')),
          m.member(given, 'handler'),
        ];
        const run = native(({ values }) =>
          [...hooks, handler].reduce((_, one) => m.apply(one, values), NULL as Value),
        );
        return Object.assign(run, { wraps: isThing(handler) ? handler : undefined });
      }),
    },
    finish() {
      const innermostFirst = [
        ...app.packages.toSorted((a, b) => b.dir.length - a.dir.length),
        { dir: '', dependencies: [] },
      ];
      const byPackage = new Map(
        innermostFirst.map((item): [typeof item, LinkedModule[]] => [item, []]),
      );
      for (const module of m.program.modules) {
        const owner = innermostFirst.find(({ dir }) => isWithin(module.path, dir));
        if (owner && /\b(?:app|pages|routes|server|functions|middleware|proxy)\b/.test(module.path))
          byPackage.get(owner)?.push(module);
      }
      for (const [{ dir, dependencies }, modules] of byPackage)
        project(dir === '.' ? '' : dir, dependencies, modules);
    },
  };
}
