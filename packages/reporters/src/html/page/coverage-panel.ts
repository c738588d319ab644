import type { FileOutcome } from '@bug-hunter/contracts';
import type { FileRow, PageData } from '../page-data.js';
import { OUTCOMES, cell, coverageMap } from './coverage-map.js';
import { button, element, fill, menu, numeral, searchBox, type Child } from './dom.js';
import { pagedTable, tableView } from './table-view.js';

const COLUMNS: readonly string[] = ['File', 'Outcome', 'Detail', 'Lines', 'Findings'];

export function coveragePanel(
  { files, gaps }: PageData,
  showFindings: (path: string) => void,
): HTMLElement {
  const order = Object.keys(OUTCOMES) as FileOutcome[];
  const present = order.flatMap((outcome) => {
    const count = files.filter((file) => file.outcome === outcome).length;
    return count === 0 ? [] : [{ outcome, label: `${OUTCOMES[outcome]} (${numeral(count)})` }];
  });
  const cellsOf = ({ path, outcome, reason, lines, findings }: FileRow): Child[] => [
    element('span', 'place', path),
    element('span', 'key', cell(outcome), OUTCOMES[outcome]),
    reason,
    lines !== undefined && numeral(lines),
    findings > 0 &&
      button(
        { class: 'link', 'aria-label': `Findings in ${path}` },
        () => showFindings(path),
        numeral(findings),
      ),
  ];

  let inFolder: readonly FileRow[] = files;
  const table = element('div', '');
  const refresh = (): void => {
    const text = search.value.trim().toLowerCase();
    const rows = inFolder
      .filter(({ outcome }) => kind.value === '' || outcome === kind.value)
      .filter(({ path, reason }) => `${path}\n${reason}`.toLowerCase().includes(text))
      .sort((a, b) => order.indexOf(a.outcome) - order.indexOf(b.outcome));
    fill(
      table,
      rows.length > 0
        ? pagedTable(COLUMNS, rows, cellsOf)
        : element('p', 'aside', 'No file matches.'),
    );
  };
  const search = searchBox('Search files', refresh);
  const kinds = present.map(({ outcome, label }): [string, string] => [outcome, label]);
  const kind = menu('Outcome', [['', 'All outcomes'], ...kinds], refresh);
  refresh();

  const legend = element(
    'p',
    'legend',
    ...present.map(({ outcome, label }) => element('span', 'key', cell(outcome), label)),
    files.some(({ findings }) => findings > 0) &&
      element('span', 'key', cell('scanned', true), 'Has findings'),
  );
  const list = element(
    'section',
    'card',
    element('h2', '', 'Files'),
    element('div', 'filters', search, kind),
    table,
  );
  const map = coverageMap(files, (chosen) => {
    inFolder = chosen ?? files;
    refresh();
    if (chosen) search.scrollIntoView({ block: 'nearest' });
  });
  return element(
    'div',
    '',
    element('section', 'card', element('h2', '', 'Coverage map'), legend, map),
    list,
    ...gaps.map(tableView),
  );
}
