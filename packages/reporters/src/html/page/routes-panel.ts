import type { Entry, RouteMap, RouteRow } from '../page-data.js';
import { routeHash } from './addresses.js';
import { Chips } from './chips.js';
import { element, pathNode } from './dom.js';
import { routeBadges, routeView } from './route-view.js';
import { SplitView } from './split-view.js';
import { PagedTable } from './table-view.js';

const ACCESS: readonly RouteRow['access'][] = ['public', 'unknown', 'user', 'role'];
const ONLY: Readonly<Record<string, string>> = {
  findings: 'With findings',
  exposed: 'Input reaches a dangerous call',
  partly: 'Input followed in part',
  lost: 'Input not followed',
};

function traitsOf({ findings, isExposed, input }: RouteRow): string[] {
  return [input, ...(isExposed ? ['exposed'] : []), ...(findings.length > 0 ? ['findings'] : [])];
}

export function routesPanel(map: RouteMap, entries: Entry[]): SplitView<RouteRow> {
  const { routes, parts, whyEmpty } = map;
  const methods = [...new Set(routes.flatMap(({ kind, verb }) => (kind === 'http' ? verb : [])))];
  const printed = new PagedTable<RouteRow>(['Entry point', 'Access', 'Handler'], (route) => [
    element('span', 'place', `${route.verb} ${route.path}`),
    route.access,
    element('span', 'place', route.handler.place),
  ]);
  return new SplitView<RouteRow>({
    ...{ label: 'Entry points', noun: 'entry points', id: 'routes', rowRem: 3.5, items: routes },
    // The places of its parts are left out: a shared middleware's folder would match every route.
    textsOf: (route) => [
      ...[route.verb, route.path, route.handler.text, route.handler.place, ...route.inputs],
      ...(['chain', 'rights', 'stores', 'sinks'] as const).flatMap((list) =>
        route[list].map((at) => parts[list][at]?.text),
      ),
    ],
    chips: new Chips('Access', ACCESS, ({ access }) => access),
    facets: [
      {
        label: 'Method or kind',
        any: 'All methods and kinds',
        valuesOf: ({ verb }) => (verb === 'ALL' ? [verb, ...methods] : [verb]),
      },
      { label: 'Show only', any: 'All entry points', names: ONLY, valuesOf: traitsOf },
    ],
    hints: [
      [['j', 'k'], 'entry point'],
      [['/'], 'search'],
    ],
    whyEmpty: ['No entry points', whyEmpty],
    hashOf: ({ id }) => routeHash(id),
    contentsOf: (route) => [
      element(
        'p',
        'badges',
        ...routeBadges(route),
        element('span', 'aside', pathNode(route.handler.place)),
      ),
      element('p', 'place', pathNode(route.path)),
    ],
    detailOf: (route) => routeView(route, map, entries),
    printOf: (shown) => [printed.show(shown, Infinity)],
  });
}
