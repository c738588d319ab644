import type { Table } from '../page-data.js';
import { button, element, fill, numeral, type Child } from './dom.js';

const PAGE: number = 200;

/** Builds its rows a page at a time. With no `head`, the first cell of each row is its heading. */
export function pagedTable<Row>(
  head: readonly string[],
  rows: readonly Row[],
  cellsOf: (row: Row) => Child[],
  page: number = PAGE,
): HTMLElement {
  const body = element('tbody', '');
  const foot = element('p', 'aside');
  const extend = (): void => {
    for (const row of rows.slice(body.rows.length, body.rows.length + page)) {
      const cells = cellsOf(row).map((cell, at) =>
        element(at + head.length === 0 ? 'th' : 'td', '', cell),
      );
      body.append(element('tr', '', ...cells));
    }
    fill(count, `${numeral(body.rows.length)} of ${numeral(rows.length)} rows `);
    foot.hidden = body.rows.length === rows.length;
  };
  const count = element('span', '');
  foot.append(count, button('', extend, 'Show more'));
  extend();
  const titles = element('tr', '', ...head.map((title) => element('th', '', title)));
  const table = element('table', '', head.length > 0 && element('thead', '', titles), body);
  return element('div', '', element('div', 'table', table), foot);
}

export function tableView({ title, head, rows, notes = [] }: Table): HTMLElement {
  return element(
    'section',
    'card',
    element('h2', '', title),
    rows.length > 0 && pagedTable(head, rows, (row) => row),
    ...notes.map((note) => element('p', 'aside', note)),
  );
}
