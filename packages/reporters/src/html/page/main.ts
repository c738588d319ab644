import type { PageData } from '../page-data.js';
import { coveragePanel } from './coverage-panel.js';
import { element, fill } from './dom.js';
import { FindingsPanel } from './findings-panel.js';
import { header } from './header.js';
import './styles/index.css';
import { tableView } from './table-view.js';
import { Tabs } from './tabs.js';

const FINDINGS_TAB: number = 0;

function start(data: PageData): void {
  const findings = new FindingsPanel(data);
  const coverage = coveragePanel(data, (path) => {
    tabs.show(FINDINGS_TAB);
    findings.filters.reset(`${path}:`, 'open');
    findings.filters.search.focus();
  });
  const tabs = new Tabs([
    { title: 'Findings', nodes: [findings.node] },
    ...(data.changes.length > 0 ? [{ title: 'Changes', nodes: data.changes.map(tableView) }] : []),
    { title: 'Coverage', nodes: [coverage] },
    { title: 'Checks and cost', nodes: data.run.map(tableView) },
  ]);
  fill(document.body, header(data), element('main', '', tabs.bar, ...tabs.panels));
  findings.refresh();
  findings.follow(location.hash);

  addEventListener('hashchange', () => {
    if (findings.follow(location.hash)) tabs.show(FINDINGS_TAB);
  });
  addEventListener('keydown', (event) => {
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    if (!isTaken && tabs.current === FINDINGS_TAB && findings.press(event)) event.preventDefault();
  });
}

start(JSON.parse(document.getElementById('report')?.textContent ?? '') as PageData);
