import { element, fill } from './dom.js';

const SPARE_ROWS: number = 5;

export interface ListOptions<Item> {
  label: string;
  /** Starts the id of each row. */
  id: string;
  rowRem: number;
  contentsOf(item: Item): HTMLElement[];
  onChoose(index: number): void;
}

/** A list box that holds only the rows in sight, so that its length costs nothing. */
export class ListBox<Item> {
  readonly node: HTMLElement;
  private readonly rows: HTMLElement = element('div', 'rows');
  private items: readonly Item[] = [];
  private selected: number = 0;

  constructor(private readonly options: ListOptions<Item>) {
    this.node = element(
      'div',
      { class: 'list', role: 'listbox', tabindex: '0', 'aria-label': options.label },
      this.rows,
    );
    this.node.style.setProperty('--row', `${options.rowRem}rem`);
    this.node.addEventListener('scroll', () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.node);
  }

  show(items: readonly Item[], selected: number): void {
    this.items = items;
    this.selected = selected;
    this.rows.style.height = `${items.length * this.options.rowRem}rem`;
    const { scrollTop, clientHeight } = this.node;
    const height = this.rowHeight();
    const top = selected * height;
    this.node.scrollTop = Math.min(top, Math.max(scrollTop, top + height - clientHeight));
    const active = selected in items ? `${this.options.id}-${selected}` : '';
    this.node.setAttribute('aria-activedescendant', active);
    this.draw();
  }

  /** The row to which a key moves, if it moves at all. */
  rowAfter({ key, target }: KeyboardEvent): number | undefined {
    const inList = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: 10,
      PageUp: -10,
      End: Infinity,
      Home: -Infinity,
    };
    const moves: Record<string, number> = { j: 1, k: -1, ...(target === this.node && inList) };
    const move = moves[key];
    if (move === undefined) return undefined;
    return Math.max(0, Math.min(this.items.length - 1, this.selected + move));
  }

  private draw(): void {
    const height = this.rowHeight();
    const first = Math.max(0, Math.floor(this.node.scrollTop / height) - SPARE_ROWS);
    const count = Math.ceil(this.node.clientHeight / height) + 2 * SPARE_ROWS;
    const shown = this.items.slice(first, first + count);
    fill(this.rows, ...shown.map((item, at) => this.rowOf(item, first + at)));
  }

  private rowOf(item: Item, index: number): HTMLElement {
    const row = element(
      'div',
      {
        id: `${this.options.id}-${index}`,
        class: 'row',
        role: 'option',
        'aria-selected': String(index === this.selected),
        'aria-posinset': String(index + 1),
        'aria-setsize': String(this.items.length),
      },
      ...this.options.contentsOf(item),
    );
    row.style.top = `${index * this.options.rowRem}rem`;
    row.addEventListener('click', () => this.options.onChoose(index));
    return row;
  }

  private rowHeight(): number {
    return this.options.rowRem * parseFloat(getComputedStyle(document.documentElement).fontSize);
  }
}
