import { groupBy } from '@bug-hunter/contracts/internal';
import { reportTrouble } from './changes.js';
import { fraction, section, table } from './layout.js';
import type { LabelledRoute, RoutedCase } from './manifest.js';
import type { Scanned } from './results.js';
import type { Scan } from './scan.js';

type Listed = NonNullable<Scan['entryPoints']>[number];

/** A handler may start at its decorators. */
const LINES_ABOVE = 3;

const shapeOf = (path: string): string => path.replace(/\{[^}]*\}/g, '{}').replace(/\/$/, '');

function lists({ method, path, handler }: Listed, route: LabelledRoute): boolean {
  return (
    (method === 'ALL' || method === (route.method ?? undefined)) &&
    shapeOf(path).endsWith(shapeOf(route.path)) &&
    handler.file === route.file &&
    handler.line >= route.line - LINES_ABOVE &&
    handler.line <= route.endLine
  );
}

export function reportRoutes(cases: readonly Scanned<RoutedCase>[]): string[] {
  const routes = cases.flatMap(({ repo, language, routes: own, scan }) =>
    own.map((route) => {
      // Of several paths to one handler, the shortest is the one that was labelled.
      const [listed] = (scan?.entryPoints ?? [])
        .filter((one) => lists(one, route))
        .sort((a, b) => shapeOf(a.path).length - shapeOf(b.path).length);
      return { ...route, repo, language, given: listed?.access };
    }),
  );
  type Judged = (typeof routes)[number];
  const isWronglyGuarded = ({ access, given }: Judged): boolean =>
    access === 'public' && (given === 'user' || given === 'role');
  const isWronglyPublic = ({ access, given }: Judged): boolean =>
    access !== 'public' && given === 'public';
  const row = (name: string, some: readonly Judged[]): (string | number)[] => [
    name,
    fraction(some.filter(({ given }) => given).length, some.length),
    fraction(some.filter(({ given, access }) => given === access).length, some.length),
    some.filter(isWronglyGuarded).length,
    some.filter(isWronglyPublic).length,
  ];
  const by = (key: 'repo' | 'language'): (string | number)[][] => [
    ['', 'listed', 'right access', 'public called guarded', 'guarded called public'],
    ...[...groupBy(routes, (route) => route[key])].map(([name, some]) => row(name, some)),
  ];
  const name = ({ repo, method, path, file, line }: Judged): string =>
    [repo, method, path, `${file}:${line}`].filter(Boolean).join(' ');
  return [
    ...section('Routes', table([...by('repo'), row('all', routes)])),
    ...section('By language', table(by('language'))),
    ...section('Not listed', routes.filter(({ given }) => !given).map(name)),
    ...section(
      'Wrong access',
      routes
        .filter(({ given, access }) => given && given !== access)
        .map((route) => `${name(route)}: ${route.access}, called ${route.given ?? ''}`),
    ),
    ...reportTrouble(cases),
  ];
}
