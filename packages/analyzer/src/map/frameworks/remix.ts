import { flatten, isThing, stringOf, textOf, type Value } from '../../evaluate/values.js';
import type { FileProject } from './file-project.js';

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
    const children = call.values.find(({ is }) => is === 'list');
    return [...own, ...routeConfig(children, path)];
  });
}

/** Remix and React Router. The loaders of a route's parents run beside its own, and guard nothing. */
export function remix(project: FileProject): void {
  const handlerType = 'RequestEventHandler';
  const configs = project
    .files(/^(?:app|src)\/routes$/)
    .filter(([{ path }]) => project.app.files.read(path).includes('@react-router/'));
  const declared = new Map(
    configs.flatMap(([module]) => routeConfig(project.exported(module, 'default'), '')),
  );
  for (const [module, [file = '']] of project.files(/(?:^|\/)(?:app|src)\/(.+)$/)) {
    const path =
      declared.get(file) ??
      (file.startsWith('routes/') && !/\/\+|\.(?:server|client)$/.test(file)
        ? dotted(file.slice('routes'.length))
        : undefined);
    if (path === undefined) continue;
    const chain = configs.length > 0 ? project.links(module, 'middleware') : [];
    project.add(module, 'loader', { path, methods: ['GET'], handlerType, chain });
    project.add(module, 'action', { path, methods: ['POST'], handlerType, chain });
  }
}
