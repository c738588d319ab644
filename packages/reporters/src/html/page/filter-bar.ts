import type { Severity } from '@bug-hunter/contracts';
import type { Entry, PageData, Tag } from '../page-data.js';
import { Chips } from './chips.js';
import { element, menu, numeral, searchBox } from './dom.js';
import { placeOf } from './entry-view.js';

const SEVERITIES: readonly Severity[] = ['Critical', 'High', 'Medium', 'Low'];
const TAGS: Readonly<Record<Tag, string>> = {
  new: 'New',
  open: 'Open',
  confirmed: 'Confirmed',
  'needs-review': 'Needs review',
  unchanged: 'Unchanged',
  suppressed: 'Suppressed',
  dismissed: 'Dismissed',
  hypothesis: 'Hypotheses',
  'old-hypothesis': 'Unchanged hypotheses',
};

function searchText(entry: Entry): string {
  const { id, rule, title, claim, facts, steps, routes, fields } = entry;
  return [
    ...[id, rule, title, claim, placeOf(entry), ...facts],
    ...steps.flatMap(({ location, note, code = '' }) => [location.file, note, code]),
    ...routes.flatMap(({ title, access }) => [title, access]),
    // The rule's general description would match what the finding is not about.
    ...fields.flatMap(({ label, lines }) => (label === 'About' ? [] : lines)),
  ]
    .join('\n')
    .toLowerCase();
}

export class FilterBar {
  readonly node: HTMLElement;
  readonly search: HTMLInputElement;
  private readonly status: HTMLSelectElement;
  private readonly rule: HTMLSelectElement;
  private readonly chips: Chips<Severity>;
  private readonly entries: readonly Entry[];
  private readonly texts: Map<Entry, string> = new Map();

  constructor(
    { entries, compared }: PageData,
    private readonly onChange: () => void,
  ) {
    this.entries = entries;
    const usual: Tag = compared ? 'new' : 'open';
    const statuses = (Object.keys(TAGS) as Tag[]).flatMap((tag): [string, string][] => {
      const count = entries.filter(({ tags }) => tags.includes(tag)).length;
      return count > 0 || tag === usual ? [[tag, `${TAGS[tag]} (${numeral(count)})`]] : [];
    });
    const rules = [...new Set(entries.map(({ rule }) => rule))].sort();
    this.search = searchBox('Search findings', onChange);
    this.status = menu('Status', [...statuses, ['', 'Everything']], onChange);
    this.rule = menu(
      'Rule',
      [['', 'All rules'], ...rules.map((id): [string, string] => [id, id])],
      onChange,
    );
    this.chips = new Chips('Severity', SEVERITIES, onChange);
    this.node = element('div', 'filters', this.search, this.chips.node, this.status, this.rule);
  }

  apply(): Entry[] {
    const words = this.search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const [status, rule] = [this.status.value as Tag | '', this.rule.value];
    const matching = this.entries.filter(
      (entry) =>
        (status === '' || entry.tags.includes(status)) &&
        (rule === '' || entry.rule === rule) &&
        words.every((word) => this.textOf(entry).includes(word)),
    );
    return this.chips.apply(matching, ({ severity }) => severity);
  }

  /** Drops every filter but a search for `text`. */
  reset(text: string = '', status: Tag | '' = ''): void {
    this.search.value = text;
    this.status.value = status;
    this.rule.value = '';
    this.chips.reset();
    this.onChange();
  }

  private textOf(entry: Entry): string {
    const text = this.texts.get(entry) ?? searchText(entry);
    this.texts.set(entry, text);
    return text;
  }
}
