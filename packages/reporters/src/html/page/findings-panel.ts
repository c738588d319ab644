import type { Entry, PageData } from '../page-data.js';
import { entryHash } from './addresses.js';
import { CodeView } from './code-view.js';
import { button, element, fill, numeral } from './dom.js';
import { badges, entryView, placeOf } from './entry-view.js';
import { FilterBar } from './filter-bar.js';
import { SplitView } from './split-view.js';
import { TraceView } from './trace-view.js';

const MAX_PRINTED: number = 300;

export class FindingsPanel {
  readonly node: HTMLElement;
  readonly filters: FilterBar;
  readonly view: SplitView<Entry>;
  private readonly code: CodeView;
  private readonly printed: HTMLElement = element('div', 'printed');
  private trace: TraceView | undefined;

  constructor(private readonly data: PageData) {
    this.code = new CodeView(data.excerpts);
    this.filters = new FilterBar(data, () => this.view.refresh());
    this.view = new SplitView<Entry>({
      ...{ label: 'Findings', id: 'row', rowRem: 5, all: data.entries, filters: this.filters },
      hints: [
        [['j', 'k'], 'finding'],
        [['←', '→'], 'step'],
        [['/'], 'search'],
      ],
      hashOf: entryHash,
      contentsOf: (entry) => [
        element('p', 'badges', ...badges(entry)),
        element('p', 'claim', entry.claim.replace(/\r?\n/g, ' ')),
        element('p', 'place', element('bdi', { dir: 'ltr' }, placeOf(entry))),
      ],
      detailOf: (entry) => {
        this.trace = entry && new TraceView(entry.steps, this.code);
        return entry && this.trace ? entryView(entry, this.trace) : this.nothing();
      },
    });
    this.node = element('div', '', this.filters.node, this.view.node, this.printed);
    addEventListener('beforeprint', () => this.preparePrint());
    addEventListener('afterprint', () => fill(this.printed));
  }

  /** Whether the key meant something here. */
  press(event: KeyboardEvent): boolean {
    return this.view.press(event, (key) => {
      if (key !== 'ArrowRight' && key !== 'ArrowLeft') return false;
      this.trace?.move(key === 'ArrowLeft' ? -1 : 1);
      return true;
    });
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
    const { shown } = this.view;
    const entries = shown.slice(0, MAX_PRINTED);
    const note = `Printed: ${numeral(entries.length)} of the ${numeral(shown.length)} that the filters show.`;
    const views = entries.map((entry) => {
      const trace = new TraceView(entry.steps, this.code);
      trace.show(entry.steps.length - 1);
      return entryView(entry, trace);
    });
    fill(this.printed, entries.length > 0 ? element('p', 'aside', note) : this.nothing(), ...views);
  }
}
