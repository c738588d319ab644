import type { PageData, Table } from '../page-data.js';
import { coveragePanel } from './coverage-panel.js';
import { element, fill } from './dom.js';
import { findingsPanel } from './findings-panel.js';
import { header } from './header.js';
import { navigate, type Panel } from './navigation.js';
import { routesPanel } from './routes-panel.js';
import type { SplitView } from './split-view.js';
import './styles/index.css';
import { tableView } from './table-view.js';
import { Tabs } from './tabs.js';

function listPanel<Item>(title: string, list: SplitView<Item>): Panel {
  return { title, node: list.node, filters: list.filters, list };
}

function tablePanel(title: string, tables: readonly Table[]): Panel[] {
  return tables.length === 0 ? [] : [{ title, node: element('div', '', ...tables.map(tableView)) }];
}

const data = JSON.parse(document.getElementById('report')?.textContent ?? '') as PageData;
const panels: Panel[] = [
  listPanel('Findings', findingsPanel(data)),
  ...(data.map ? [listPanel('Entry points', routesPanel(data.map, data.entries))] : []),
  ...tablePanel('Changes', data.changes),
  { title: 'Coverage', ...coveragePanel(data) },
  ...tablePanel('Checks and cost', data.run),
];
const tabs = new Tabs(panels);
fill(document.body, header(data), element('main', '', tabs.bar, ...tabs.panels));
navigate(tabs, panels);
