import type { RouteMap, RouteRow } from '../page-data.js';
import { Chips } from './chips.js';
import { element, menu, numeral, searchBox } from './dom.js';

const ACCESS: readonly RouteRow['access'][] = ['public', 'unknown', 'user', 'role'];

const ONLY: Readonly<Record<string, (route: RouteRow) => boolean>> = {
  'With findings': ({ findings }) => findings.length > 0,
  'Input reaches a dangerous call': ({ isExposed }) => isExposed,
  'Input followed in part': ({ input }) => input === 'partly',
  'Input not followed': ({ input }) => input === 'lost',
};

export class RouteFilters {
  readonly node: HTMLElement;
  readonly search: HTMLInputElement;
  private readonly access: Chips<RouteRow['access']>;
  private readonly verb: HTMLSelectElement;
  private readonly only: HTMLSelectElement;
  private readonly texts: Map<RouteRow, string> = new Map();

  constructor(
    private readonly map: RouteMap,
    private readonly onChange: () => void,
  ) {
    const { routes } = map;
    const verbs = [...new Set(routes.map(({ verb }) => verb))].sort();
    const tests = Object.entries(ONLY).flatMap(([label, test]): [string, string][] => {
      const count = routes.filter(test).length;
      return count === 0 ? [] : [[label, `${label} (${numeral(count)})`]];
    });
    this.search = searchBox('Search entry points', onChange);
    this.access = new Chips('Access', ACCESS, onChange);
    this.verb = menu(
      'Method or kind',
      [['', 'All methods and kinds'], ...verbs.map((verb): [string, string] => [verb, verb])],
      onChange,
    );
    this.only = menu('Show only', [['', 'All entry points'], ...tests], onChange);
    this.node = element('div', 'filters', this.search, this.access.node, this.verb, this.only);
  }

  apply(): RouteRow[] {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const verb = this.verb.value;
    const isMethod = this.map.routes.some((route) => route.verb === verb && route.kind === 'http');
    const matching = this.map.routes.filter(
      (route) =>
        (verb === '' || route.verb === verb || (isMethod && route.verb === 'ALL')) &&
        (ONLY[this.only.value]?.(route) ?? true) &&
        words.every((word) => this.textOf(route).includes(word)),
    );
    return this.access.apply(matching, ({ access }) => access);
  }

  reset(): void {
    for (const field of [this.search, this.verb, this.only]) field.value = '';
    this.access.reset();
    this.onChange();
  }

  /** The places of its parts are left out: a shared middleware's folder would match every route. */
  private textOf(route: RouteRow): string {
    const known = this.texts.get(route);
    if (known !== undefined) return known;
    const { verb, path, handler, inputs } = route;
    const parts = (['chain', 'rights', 'stores', 'sinks'] as const).flatMap((list) =>
      route[list].map((at) => this.map.parts[list][at]?.text),
    );
    const all = [verb, path, handler.text, handler.place, ...inputs, ...parts];
    const text = all.join('\n').toLowerCase();
    this.texts.set(route, text);
    return text;
  }
}
