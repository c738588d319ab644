import type { PageData } from '../page-data.js';
import { coveragePanel } from './coverage-panel.js';
import { element, fill } from './dom.js';
import { FindingsPanel } from './findings-panel.js';
import { header } from './header.js';
import { RoutesPanel } from './routes-panel.js';
import './styles/index.css';
import { tableView } from './table-view.js';
import { Tabs } from './tabs.js';

const FINDINGS_TAB: number = 0;

function start(data: PageData): void {
  const findings = new FindingsPanel(data);
  const routes = data.map && new RoutesPanel(data.map, data.entries);
  const coverage = coveragePanel(data, (path) => {
    tabs.show(FINDINGS_TAB);
    findings.filters.reset(`${path}:`, 'open');
    findings.filters.search.focus();
  });
  const tabs = new Tabs([
    { title: 'Findings', nodes: [findings.node] },
    ...(routes ? [{ title: 'Entry points', nodes: [routes.node] }] : []),
    ...(data.changes.length > 0 ? [{ title: 'Changes', nodes: data.changes.map(tableView) }] : []),
    { title: 'Coverage', nodes: [coverage] },
    { title: 'Checks and cost', nodes: data.run.map(tableView) },
  ]);
  // In the order of their tabs.
  const lists = [findings, ...(routes ? [routes] : [])];
  const follow = (): boolean =>
    lists.some(({ view }, tab) => view.follow(location.hash, () => tabs.show(tab)));
  fill(document.body, header(data), element('main', '', tabs.bar, ...tabs.panels));
  for (const { view } of lists) view.refresh();
  follow();

  addEventListener('hashchange', follow);
  addEventListener('click', ({ target }) => {
    // Back then returns here, and a link to the present address still changes it.
    if (target instanceof HTMLAnchorElement) lists[tabs.current]?.view.remember();
  });
  addEventListener('keydown', (event) => {
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    if (!isTaken && lists[tabs.current]?.press(event)) event.preventDefault();
  });
}

start(JSON.parse(document.getElementById('report')?.textContent ?? '') as PageData);
