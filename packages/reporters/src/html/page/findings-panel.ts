import type { Entry, PageData } from '../page-data.js';
import { CodeView } from './code-view.js';
import { button, element, fill, numeral } from './dom.js';
import { EntryList } from './entry-list.js';
import { entryView } from './entry-view.js';
import { FilterBar } from './filter-bar.js';
import { TraceView } from './trace-view.js';

const MAX_PRINTED: number = 300;

function keyHints(): HTMLElement {
  const key = (name: string): HTMLElement => element('kbd', '', name);
  return element(
    'span',
    'keys',
    key('j'),
    key('k'),
    'finding',
    key('←'),
    key('→'),
    'step',
    key('/'),
    'search',
  );
}

export class FindingsPanel {
  readonly node: HTMLElement;
  readonly filters: FilterBar;
  private readonly code: CodeView;
  private readonly list: EntryList;
  private readonly count: HTMLElement = element('span', { role: 'status' });
  private readonly detail: HTMLElement = element('div', 'detail');
  private readonly printed: HTMLElement = element('div', 'printed');
  private shown: Entry[] = [];
  private selected: number = 0;
  private trace: TraceView | undefined;

  constructor(private readonly data: PageData) {
    this.code = new CodeView(data.excerpts);
    this.filters = new FilterBar(data, () => this.refresh());
    this.list = new EntryList((index) => {
      this.choose(index);
      // On a narrow screen the details are below the list.
      if (this.detail.offsetLeft === side.offsetLeft) this.detail.scrollIntoView();
    });
    const side = element(
      'div',
      'side',
      element('p', 'list-head', this.count, keyHints()),
      this.list.node,
    );
    this.node = element(
      'div',
      '',
      this.filters.node,
      element('div', 'split', side, this.detail),
      this.printed,
    );
    addEventListener('beforeprint', () => this.preparePrint());
    addEventListener('afterprint', () => fill(this.printed));
  }

  refresh(): void {
    const before = this.shown[this.selected];
    this.shown = this.filters.apply();
    fill(this.count, `${numeral(this.shown.length)} shown`);
    this.select(before ? Math.max(0, this.shown.indexOf(before)) : 0);
  }

  /** Goes to the entry that the address names, whatever the filters are. */
  follow(hash: string): boolean {
    const entry = this.data.entries.find((one) => hashOf(one) === hash);
    if (entry === undefined) return false;
    if (!this.shown.includes(entry)) this.filters.reset();
    this.select(this.shown.indexOf(entry));
    return true;
  }

  /** Whether the key meant something here. */
  press({ key, target }: KeyboardEvent): boolean {
    if (target instanceof HTMLSelectElement) return false;
    if (target instanceof HTMLInputElement) {
      if (key !== 'Enter' && key !== 'ArrowDown') return false;
      this.list.node.focus();
      return true;
    }
    const inList = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: 10,
      PageUp: -10,
      End: Infinity,
      Home: -Infinity,
    };
    const moves: Record<string, number> = { j: 1, k: -1, ...(target === this.list.node && inList) };
    const move = moves[key];
    if (move !== undefined)
      this.choose(Math.max(0, Math.min(this.shown.length - 1, this.selected + move)));
    else if (key === 'ArrowRight' || key === 'ArrowLeft')
      this.trace?.move(key === 'ArrowLeft' ? -1 : 1);
    else if (key === '/') this.filters.search.focus();
    else return false;
    return true;
  }

  private choose(index: number): void {
    this.select(index);
    if (this.detail.getBoundingClientRect().top < 0) this.detail.scrollIntoView();
    const entry = this.shown[index];
    try {
      if (entry) history.replaceState(null, '', hashOf(entry));
    } catch {
      // A sandboxed frame, or a browser's limit on such calls. Only the link is lost.
    }
  }

  private select(index: number): void {
    this.selected = index;
    this.list.show(this.shown, index);
    const entry = this.shown[index];
    this.trace = entry && new TraceView(entry.steps, this.code);
    fill(this.detail, entry && this.trace ? entryView(entry, this.trace) : this.nothing());
  }

  private nothing(): HTMLElement {
    const { entries, incomplete, compared } = this.data;
    const hidden = entries.some(({ tags }) => tags.includes(compared ? 'new' : 'open'));
    const title = `No ${compared ? 'new ' : ''}findings${incomplete ? ' so far' : ''}`;
    return element(
      'div',
      'empty',
      element('h2', '', hidden ? 'Nothing matches these filters' : title),
      !hidden && element('p', '', 'That holds only for what was analysed: see Coverage.'),
      entries.length > 0 && button('', () => this.filters.reset(), 'Show everything'),
    );
  }

  private preparePrint(): void {
    const entries = this.shown.slice(0, MAX_PRINTED);
    const note = `Printed: ${numeral(entries.length)} of the ${numeral(this.shown.length)} that the filters show.`;
    const views = entries.map((entry) => {
      const trace = new TraceView(entry.steps, this.code);
      trace.show(entry.steps.length - 1);
      return entryView(entry, trace);
    });
    fill(this.printed, entries.length > 0 ? element('p', 'aside', note) : this.nothing(), ...views);
  }
}

function hashOf({ id }: Entry): string {
  return `#${encodeURIComponent(id.replace(/\p{Cs}/gu, ''))}`;
}
