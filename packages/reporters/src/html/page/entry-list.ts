import type { Entry } from '../page-data.js';
import { element, fill } from './dom.js';
import { badges, placeOf } from './entry-view.js';

const ROW_REM: number = 5;
const SPARE_ROWS: number = 5;

/** A list box that holds only the rows in sight, so that its length costs nothing. */
export class EntryList {
  private readonly rows: HTMLElement = element('div', 'rows');
  readonly node: HTMLElement = element(
    'div',
    { class: 'list', role: 'listbox', tabindex: '0', 'aria-label': 'Findings' },
    this.rows,
  );
  private entries: readonly Entry[] = [];
  private selected: number = 0;

  constructor(private readonly onChoose: (index: number) => void) {
    this.node.style.setProperty('--row', `${ROW_REM}rem`);
    this.node.addEventListener('scroll', () => this.draw());
    new ResizeObserver(() => this.draw()).observe(this.node);
  }

  show(entries: readonly Entry[], selected: number): void {
    this.entries = entries;
    this.selected = selected;
    this.rows.style.height = `${entries.length * ROW_REM}rem`;
    const { scrollTop, clientHeight } = this.node;
    const height = rowHeight();
    const top = selected * height;
    this.node.scrollTop = Math.min(top, Math.max(scrollTop, top + height - clientHeight));
    this.node.setAttribute('aria-activedescendant', `row-${selected}`);
    this.draw();
  }

  private draw(): void {
    const height = rowHeight();
    const first = Math.max(0, Math.floor(this.node.scrollTop / height) - SPARE_ROWS);
    const count = Math.ceil(this.node.clientHeight / height) + 2 * SPARE_ROWS;
    const shown = this.entries.slice(first, first + count);
    fill(this.rows, ...shown.map((entry, at) => this.rowOf(entry, first + at)));
  }

  private rowOf(entry: Entry, index: number): HTMLElement {
    const row = element(
      'div',
      {
        id: `row-${index}`,
        class: 'row',
        role: 'option',
        'aria-selected': String(index === this.selected),
        'aria-posinset': String(index + 1),
        'aria-setsize': String(this.entries.length),
      },
      element('p', 'badges', ...badges(entry)),
      element('p', 'claim', entry.claim.replace(/\r?\n/g, ' ')),
      element('p', 'place', element('bdi', { dir: 'ltr' }, placeOf(entry))),
    );
    row.style.top = `${index * ROW_REM}rem`;
    row.addEventListener('click', () => this.onChoose(index));
    return row;
  }
}

function rowHeight(): number {
  return ROW_REM * parseFloat(getComputedStyle(document.documentElement).fontSize);
}
