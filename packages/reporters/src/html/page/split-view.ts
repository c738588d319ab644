import { idIn } from './addresses.js';
import { element, emptyView, fill } from './dom.js';
import { Filters, type FilterOptions } from './filters.js';
import { ListBox, type ListOptions } from './list-box.js';

interface SplitOptions<Item> extends Omit<ListOptions<Item>, 'onChoose'>, FilterOptions<Item> {
  /** Keys and what they do. */
  hints: readonly [string[], string][];
  hashOf(item: Item): string;
  detailOf(item: Item): HTMLElement;
  printOf(items: readonly Item[]): HTMLElement[];
  /** A title and a sentence, for when the usual filters let nothing through. */
  whyEmpty: [string, string];
  /** Whether a key that belongs to no field or list meant something. */
  onKey?(key: string): boolean;
}

/** A list under its filters, and beside it the details of the item that is chosen. */
export class SplitView<Item> {
  readonly node: HTMLElement;
  readonly filters: Filters<Item>;
  /** Of the item on screen, or of the one that was asked for and is not in the report. */
  hash: string | undefined;
  private readonly list: ListBox<Item>;
  private readonly detail: HTMLElement = element('div', 'detail');
  private readonly side: HTMLElement;

  constructor(private readonly options: SplitOptions<Item>) {
    this.filters = new Filters(options, () => this.select(Math.max(0, this.indexOf(this.hash))));
    this.list = new ListBox({
      ...options,
      onChoose: (index) => {
        this.select(index);
        this.reveal(this.detail);
      },
    });
    const hints = options.hints.flatMap(([keys, meaning]) => [
      ...keys.map((key) => element('kbd', '', key)),
      meaning,
    ]);
    const head = element('p', 'list-head', this.filters.summary);
    this.side = element('div', 'side', head, this.list.node, element('p', 'keys', ...hints));
    const split = element('div', 'split', this.side, this.detail);
    const printed = element('div', 'printed');
    this.node = element('div', options.id, this.filters.node, split, printed);
    this.filters.set({});

    addEventListener('beforeprint', () => {
      const { shown, summary } = this.filters;
      const views = shown.length > 0 ? options.printOf(shown) : [this.nothing()];
      fill(printed, element('h1', '', options.label), element('p', 'aside', summary.textContent));
      for (const view of views) printed.append(view);
      for (const fold of printed.querySelectorAll('details')) fold.open = true;
    });
    addEventListener('afterprint', () => fill(printed));
  }

  /** Goes to the item that the address names, whatever the filters are. */
  open(hash: string): void {
    const id = idIn(hash);
    const own = this.options.items.map(this.options.hashOf).find((one) => idIn(one) === id);
    if (own === undefined) {
      this.hash = hash;
      this.list.show(this.filters.shown, -1);
      const why = `Nothing here has the id “${id}”. The link may be to another scan.`;
      fill(this.detail, emptyView('Not in this report', why));
    } else {
      if (this.indexOf(own) < 0) this.filters.set({});
      if (this.indexOf(own) < 0) this.filters.clear();
      this.select(this.indexOf(own));
    }
    this.reveal(this.detail);
  }

  /** Brings a part into sight. On a narrow screen the details are below the list. */
  reveal(part: HTMLElement = this.side): void {
    const isBelow = this.detail.offsetLeft === this.side.offsetLeft;
    const { top } = part.getBoundingClientRect();
    if (isBelow || top < 0 || top > innerHeight * 0.75) part.scrollIntoView();
  }

  /** Whether the key meant something here. */
  press(event: KeyboardEvent): boolean {
    const { key, target } = event;
    if (target instanceof HTMLSelectElement) return false;
    if (target instanceof HTMLInputElement) {
      if (key !== 'Enter' && key !== 'ArrowDown') return false;
      this.list.node.focus();
      return true;
    }
    const row = this.list.rowAfter(event);
    if (row !== undefined) {
      this.select(row);
      if (this.detail.getBoundingClientRect().top < 0) this.detail.scrollIntoView();
    } else if (key === '/') this.filters.search.focus();
    else return this.options.onKey?.(key) ?? false;
    return true;
  }

  private indexOf(hash: string | undefined): number {
    return this.filters.shown.findIndex((item) => this.options.hashOf(item) === hash);
  }

  private select(index: number): void {
    const item = this.filters.shown[index];
    this.hash = item && this.options.hashOf(item);
    this.list.show(this.filters.shown, index);
    fill(this.detail, item ? this.options.detailOf(item) : this.nothing());
  }

  private nothing(): HTMLElement {
    const { items, whyEmpty } = this.options;
    const clear = items.length > 0 && this.filters.clearButton();
    return clear && Object.keys(this.filters.query).length > 0
      ? emptyView('Nothing matches these filters', undefined, clear)
      : emptyView(...whyEmpty, clear);
  }
}
