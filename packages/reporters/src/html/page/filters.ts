import type { Chips } from './chips.js';
import { button, element, fill, numeral } from './dom.js';

/** A menu that lets through the items that have the chosen value. */
interface Facet<Item> {
  label: string;
  /** Names the choice that lets all through. */
  any: string;
  /** The values in their order, with their names. Otherwise the items' own, sorted. */
  names?: Readonly<Record<string, string>>;
  usual?: string;
  valuesOf: (item: Item) => readonly string[];
}

export interface FilterOptions<Item> {
  noun: string;
  items: readonly Item[];
  /** Every word of a search must be somewhere in these. */
  textsOf(item: Item): (string | undefined)[];
  chips?: Chips<Item>;
  facets: readonly Facet<Item>[];
}

function option(value: string, text: string): HTMLOptionElement {
  return Object.assign(element('option', '', text), { value });
}

/** Its name, the key in an address, is the label's first word. */
function menuOf<Item>(facet: Facet<Item>, items: readonly Item[]): HTMLSelectElement {
  const { label, any, names, usual } = facet;
  const values = items.flatMap((item) => facet.valuesOf(item));
  const options = names
    ? Object.entries(names).flatMap(([value, name]) => {
        const count = values.filter((one) => one === value).length;
        return count > 0 || value === usual ? option(value, `${name} (${numeral(count)})`) : [];
      })
    : [...new Set(values)].sort().map((value) => option(value, value));
  const name = label.toLowerCase().replace(/ .*/, '');
  return element('select', { name, 'aria-label': label }, option('', any), ...options);
}

export class Filters<Item> {
  readonly node: HTMLElement;
  readonly search: HTMLInputElement;
  /** Says how many pass, and which filters are on. */
  readonly summary: HTMLElement = element('span', { role: 'status' });
  shown: readonly Item[] = [];
  private readonly menus: (Facet<Item> & { menu: HTMLSelectElement })[];
  private readonly fields: { name: string; value: string }[];
  private readonly texts: Map<Item, string> = new Map();

  constructor(
    private readonly options: FilterOptions<Item>,
    private readonly onChange: () => void,
  ) {
    const { noun, items, chips, facets } = options;
    const [name, label] = ['search', `Search ${noun}`];
    this.search = element('input', { type: name, name, 'aria-label': label, placeholder: label });
    this.menus = facets.map((facet) => ({ ...facet, menu: menuOf(facet, items) }));
    const menus = this.menus.map(({ menu }) => menu);
    this.fields = [this.search, ...(chips ? [chips] : []), ...menus];
    this.node = element('div', 'filters', this.search, chips?.node, ...menus);
    this.node.addEventListener('input', () => this.apply());
  }

  /** The filters that are not as usual. */
  get query(): Record<string, string> {
    const unusual = this.fields.filter(({ name, value }) => value !== this.usual(name));
    return Object.fromEntries(unusual.map(({ name, value }) => [name, value]));
  }

  /** A filter that `query` leaves out is as usual. */
  set(query: Record<string, string>): void {
    for (const field of this.fields) {
      const value = query[field.name] ?? this.usual(field.name);
      field.value = value;
      // An address may ask for a value that nothing has. Then nothing must pass.
      if (field instanceof HTMLSelectElement && field.value !== value) {
        field.add(Object.assign(option(value, value), { selected: true }));
      }
    }
    this.apply();
  }

  clear(): void {
    this.set(Object.fromEntries(this.fields.map(({ name }) => [name, ''])));
  }

  clearButton(): HTMLElement {
    return button('', () => this.clear(), 'Show everything');
  }

  private usual(name: string): string {
    return this.menus.find(({ menu }) => menu.name === name)?.usual ?? '';
  }

  private apply(): void {
    const { items, chips } = this.options;
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    let matching = items.filter((item) => words.every((word) => this.textOf(item).includes(word)));
    for (const { menu, valuesOf, usual = '' } of this.menus) {
      const { value } = menu;
      menu.classList.toggle('on', value !== usual);
      if (value !== '') matching = matching.filter((item) => valuesOf(item).includes(value));
    }
    this.shown = chips?.apply(matching) ?? matching;
    const on = this.fields.flatMap(({ name, value }) => (value ? `${name}: ${value}` : []));
    fill(this.summary, [`${numeral(this.shown.length)} shown`, ...on].join(' · '));
    this.onChange();
  }

  private textOf(item: Item): string {
    const text = this.texts.get(item) ?? this.options.textsOf(item).join('\n').toLowerCase();
    this.texts.set(item, text);
    return text;
  }
}
