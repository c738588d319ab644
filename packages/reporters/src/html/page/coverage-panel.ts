import type { FileOutcome } from '@bug-hunter/contracts/internal';
import type { FileRow, PageData } from '../page-data.js';
import { tabHash } from './addresses.js';
import { OUTCOMES, cell, folderCard, foldersOf } from './coverage-map.js';
import { element, numeral, type Child } from './dom.js';
import { Filters } from './filters.js';
import { PagedTable, tableView } from './table-view.js';

const COLUMNS: readonly string[] = ['File', 'Outcome', 'Detail', 'Lines', 'Findings'];
const ORDER = Object.keys(OUTCOMES) as FileOutcome[];

function cellsOf({ path, outcome, reason, lines, findings }: FileRow): Child[] {
  const href = tabHash('Findings', { status: 'open', file: path });
  return [
    element('span', 'place', path),
    element('span', 'key', cell(outcome), OUTCOMES[outcome]),
    reason,
    lines !== undefined && numeral(lines),
    findings > 0 &&
      element('a', { class: 'link', href, 'aria-label': `Findings in ${path}` }, numeral(findings)),
  ];
}

function legendOf(files: readonly FileRow[]): HTMLElement {
  const keys = ORDER.map((outcome) => {
    const count = files.filter((file) => file.outcome === outcome).length;
    const label = `${OUTCOMES[outcome]} (${numeral(count)})`;
    return count > 0 && element('span', 'key', cell(outcome), label);
  });
  const found = element('span', 'key', cell('scanned', true), 'Has findings');
  return element('p', 'legend', ...keys, files.some(({ findings }) => findings > 0) && found);
}

export function coveragePanel({ files, gaps }: PageData): {
  node: HTMLElement;
  filters: Filters<FileRow>;
} {
  const folders = [...foldersOf(files)].sort(([a], [b]) => (a < b ? -1 : 1));
  const folderOf = new Map(folders.flatMap(([name, own]) => own.map((file) => [file, [name]])));
  const table = new PagedTable(COLUMNS, cellsOf);
  const filters: Filters<FileRow> = new Filters(
    {
      noun: 'files',
      items: files.toSorted(
        (a, b) => ORDER.indexOf(a.outcome) - ORDER.indexOf(b.outcome) || b.findings - a.findings,
      ),
      textsOf: ({ path, reason }) => [path, reason],
      facets: [
        {
          label: 'Outcome',
          any: 'All outcomes',
          names: OUTCOMES,
          valuesOf: (one) => [one.outcome],
        },
        { label: 'Folder', any: 'All folders', valuesOf: (one) => folderOf.get(one) ?? [] },
      ],
    },
    () => {
      const { query, shown } = filters;
      table.show(shown);
      clear.hidden = Object.keys(query).length === 0;
      cards.forEach((card, at) => (card.ariaPressed = `${folders[at]?.[0] === query['folder']}`));
    },
  );
  const clear = filters.clearButton();
  const list = element(
    'section',
    { class: 'card files', tabindex: '-1' },
    element('h2', '', 'Files'),
    filters.node,
    element('p', 'aside shown', filters.summary, clear),
    table.node,
  );
  const cards = folders.map(([folder, own]) =>
    folderCard(folder, own, () => {
      if (filters.query['folder'] === folder) return filters.clear();
      filters.set({ folder });
      list.focus({ preventScroll: true });
      list.scrollIntoView();
    }),
  );
  filters.set({});
  const map = element('div', 'map', ...cards);
  const top = element('section', 'card', element('h2', '', 'Coverage map'), legendOf(files), map);
  return { node: element('div', '', top, list, ...gaps.map(tableView)), filters };
}
