import type { Entry, RouteMap, RouteRow } from '../page-data.js';
import { routeHash } from './addresses.js';
import { button, element, fill, type Child } from './dom.js';
import { RouteFilters } from './route-filters.js';
import { routeBadges, routeView } from './route-view.js';
import { SplitView } from './split-view.js';
import { pagedTable } from './table-view.js';

const PRINTED_COLUMNS: readonly string[] = ['Entry point', 'Access', 'Handler'];
const MAX_PRINTED: number = 2000;

export class RoutesPanel {
  readonly node: HTMLElement;
  readonly view: SplitView<RouteRow>;
  private readonly filters: RouteFilters;
  private readonly printed: HTMLElement = element('div', 'printed');

  constructor(map: RouteMap, entries: Entry[]) {
    const { routes, whyEmpty } = map;
    const positions = new Map(routes.map((route, at) => [route, at]));
    this.filters = new RouteFilters(map, () => this.view.refresh());
    this.view = new SplitView<RouteRow>({
      ...{ label: 'Entry points', id: 'route', rowRem: 3.5, all: routes, filters: this.filters },
      hints: [
        [['j', 'k'], 'entry point'],
        [['/'], 'search'],
      ],
      hashOf: (route) => routeHash(positions.get(route) ?? 0),
      contentsOf: (route) => [
        element('p', 'badges', ...routeBadges(route)),
        element('p', 'place', element('bdi', { dir: 'ltr' }, route.path)),
      ],
      detailOf: (route) => (route ? routeView(route, map, entries) : this.nothing()),
    });
    const explained = [element('h2', '', 'No entry points'), element('p', '', whyEmpty)];
    this.node =
      routes.length === 0
        ? element('section', 'card', element('div', 'empty', ...explained))
        : element('div', 'routes', this.filters.node, this.view.node, this.printed);
    addEventListener('beforeprint', () => this.preparePrint());
    addEventListener('afterprint', () => fill(this.printed));
  }

  /** Whether the key meant something here. */
  press(event: KeyboardEvent): boolean {
    return this.view.press(event);
  }

  private nothing(): HTMLElement {
    return element(
      'div',
      'empty',
      element('h2', '', 'Nothing matches these filters'),
      button('', () => this.filters.reset(), 'Show everything'),
    );
  }

  private preparePrint(): void {
    const cellsOf = ({ verb, path, access, handler }: RouteRow): Child[] => [
      element('span', 'place', `${verb} ${path}`),
      access,
      element('span', 'place', handler.place),
    ];
    const table = pagedTable(PRINTED_COLUMNS, this.view.shown, cellsOf, MAX_PRINTED);
    fill(this.printed, element('section', 'card', element('h2', '', 'Entry points'), table));
  }
}
