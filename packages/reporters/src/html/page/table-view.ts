import type { Table } from '../page-data.js';
import { button, element, fill, numeral, type Child } from './dom.js';

const PAGE: number = 200;

/**
 * Builds its rows a page at a time, and all of them to print. With no `head`, the first cell of
 * each row is its heading.
 */
export class PagedTable<Row> {
  readonly node: HTMLElement;
  private readonly body: HTMLElement = element('tbody', '');
  private readonly count: HTMLElement = element('span', '');
  private readonly foot: HTMLElement;
  private rows: readonly Row[] = [];
  private limit: number = PAGE;

  constructor(
    private readonly head: readonly string[],
    private readonly cellsOf: (row: Row) => Child[],
  ) {
    const more = button('', () => this.extend(), 'Show more');
    this.foot = element('p', 'aside', this.count, more);
    const titles = element('tr', '', ...head.map((title) => element('th', '', title)));
    const table = element('table', '', head.length > 0 && element('thead', '', titles), this.body);
    this.node = element('div', 'table', table, this.foot);
    addEventListener('beforeprint', () => this.draw(Infinity));
    addEventListener('afterprint', () => this.draw(this.limit));
  }

  show(rows: readonly Row[], limit: number = PAGE): HTMLElement {
    this.rows = rows;
    this.node.hidden = rows.length === 0;
    fill(this.body);
    this.draw((this.limit = limit));
    return this.node;
  }

  /** The focus goes on to the first new row, since the button moves away or goes. */
  private extend(): void {
    const last = this.body.lastElementChild;
    this.draw((this.limit += PAGE));
    if (!(last?.nextElementSibling instanceof HTMLElement)) return;
    last.nextElementSibling.tabIndex = -1;
    last.nextElementSibling.focus();
  }

  private draw(limit: number): void {
    const { body, head, rows } = this;
    const built = [...body.children];
    for (const extra of built.slice(limit)) extra.remove();
    for (const row of rows.slice(built.length, limit)) {
      // A narrow screen stacks the cells, each with its label.
      const cells = this.cellsOf(row).map((cell, at) =>
        element(
          at + head.length === 0 ? 'th' : 'td',
          { 'data-label': head[at] ?? '' },
          cell || false,
        ),
      );
      body.append(element('tr', '', ...cells));
    }
    fill(this.count, `${numeral(body.childElementCount)} of ${numeral(rows.length)} rows `);
    this.foot.hidden = limit >= rows.length;
  }
}

export function tableView({ title, head, rows, notes = [] }: Table): HTMLElement {
  return element(
    'section',
    'card',
    element('h2', '', title),
    new PagedTable<string[]>(head, (row) => row).show(rows),
    ...notes.map((note) => element('p', 'aside', note)),
  );
}
