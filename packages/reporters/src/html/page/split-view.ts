import { element, fill, numeral } from './dom.js';
import { ListBox, type ListOptions } from './list-box.js';

export interface Filters<Item> {
  readonly search: HTMLInputElement;
  /** The items that pass. */
  apply(): Item[];
  reset(): void;
}

export interface SplitOptions<Item> extends Omit<ListOptions<Item>, 'onChoose'> {
  all: readonly Item[];
  filters: Filters<Item>;
  /** Keys and what they do. */
  hints: readonly [string[], string][];
  hashOf(item: Item): string;
  /** With no item, it says why there is none. */
  detailOf(item: Item | undefined): HTMLElement;
}

/** A list, and beside it the details of the item that is chosen. */
export class SplitView<Item> {
  readonly node: HTMLElement;
  shown: Item[] = [];
  private readonly list: ListBox<Item>;
  private readonly count: HTMLElement = element('span', { role: 'status' });
  private readonly detail: HTMLElement = element('div', 'detail');
  private readonly side: HTMLElement;
  private selected: number = 0;

  constructor(private readonly options: SplitOptions<Item>) {
    this.list = new ListBox({
      ...options,
      onChoose: (index) => {
        this.choose(index);
        this.reveal();
      },
    });
    const hints = options.hints.flatMap(([keys, meaning]) => [
      ...keys.map((key) => element('kbd', '', key)),
      meaning,
    ]);
    const head = element('p', 'list-head', this.count, element('span', 'keys', ...hints));
    this.side = element('div', 'side', head, this.list.node);
    this.node = element('div', 'split', this.side, this.detail);
  }

  refresh(): void {
    const before = this.shown[this.selected];
    this.shown = this.options.filters.apply();
    fill(this.count, `${numeral(this.shown.length)} shown`);
    this.select(before ? Math.max(0, this.shown.indexOf(before)) : 0);
  }

  /**
   * Goes to the item that the address names, whatever the filters are. `open` shows the view
   * first, because a hidden list cannot scroll.
   */
  follow(hash: string, open: () => void): boolean {
    const item = this.options.all.find((one) => this.options.hashOf(one) === hash);
    if (item === undefined) return false;
    open();
    if (!this.shown.includes(item)) this.options.filters.reset();
    this.select(this.shown.indexOf(item));
    this.reveal();
    return true;
  }

  /** Whether the key meant something here. `other` gets those that belong to no field or list. */
  press(event: KeyboardEvent, other: (key: string) => boolean = () => false): boolean {
    const { key, target } = event;
    if (target instanceof HTMLSelectElement) return false;
    if (target instanceof HTMLInputElement) {
      if (key !== 'Enter' && key !== 'ArrowDown') return false;
      this.list.node.focus();
      return true;
    }
    const row = this.list.rowAfter(event);
    if (row !== undefined) this.choose(row);
    else if (key === '/') this.options.filters.search.focus();
    else return other(key);
    return true;
  }

  /** Makes the address name the chosen item, so that Back returns to it. */
  remember(): void {
    const item = this.shown[this.selected];
    try {
      if (item) history.replaceState(null, '', this.options.hashOf(item));
    } catch {
      // A sandboxed frame, or a browser's limit on such calls. Only the link is lost.
    }
  }

  /** On a narrow screen the details are below the list. */
  private reveal(): void {
    const isBelow = this.detail.offsetLeft === this.side.offsetLeft;
    if (isBelow || this.detail.getBoundingClientRect().top < 0) this.detail.scrollIntoView();
  }

  private choose(index: number): void {
    this.select(index);
    if (this.detail.getBoundingClientRect().top < 0) this.detail.scrollIntoView();
    this.remember();
  }

  private select(index: number): void {
    this.selected = index;
    this.list.show(this.shown, index);
    fill(this.detail, this.options.detailOf(this.shown[index]));
  }
}
