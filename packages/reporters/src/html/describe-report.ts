import { groupBy, type Report } from '@bug-hunter/contracts/internal';
import { accessLists } from '../access-lists.js';
import { changeLists, comparedWith, earlierEntry } from '../change-lists.js';
import { CHECK_COLUMNS, checkRows } from '../checks.js';
import { blindGapsOf, limitsOf } from '../gaps.js';
import { HOW_TO_CLOSE, LOST_INPUT, extentOf, rowLines } from '../lost-input.js';
import { placeOf, type FileEntry } from '../shortfalls.js';
import { standingFindings } from '../standing.js';
import { lineShare, reasonOf, summaryLine } from '../summary.js';
import { cost, grouped, seconds, usageTable } from '../usage.js';
import { entriesOf } from './entries.js';
import type { FileRow, PageData, Table } from './page-data.js';
import { routeMapOf } from './route-map.js';

function placeTable(title: string, entries: readonly FileEntry[]): Table[] {
  const rows = entries.map((entry) => [placeOf(entry), entry.reason]);
  return rows.length === 0 ? [] : [{ title, head: ['Place', 'Detail'], rows }];
}

function lostInputTable(report: Report): Table[] {
  const rows = blindGapsOf(report).map((gap) => [
    gap.detail,
    extentOf(gap),
    placeOf(gap),
    rowLines(gap).join(' '),
  ]);
  const head = ['Cause', 'Extent', 'First place', 'Rows that close it'];
  return rows.length === 0 ? [] : [{ title: LOST_INPUT, head, rows, notes: [HOW_TO_CLOSE] }];
}

function figuresOf(report: Report): PageData['figures'] {
  const { comparison, run } = report;
  const count = standingFindings(report).length;
  const share = lineShare(report);
  const counts = comparison
    ? Object.entries(comparison.counts).map(([label, value]) => ({ value: grouped(value), label }))
    : [
        {
          value: grouped(count),
          label: (count === 1 ? 'finding' : 'findings') + (report.complete ? '' : ' so far'),
        },
      ];
  return [
    ...counts,
    ...(share ? [{ value: share.percent, label: `of ${share.of} analysed` }] : []),
    ...(run.usage ? [{ value: cost(run.usage.total.costUsd), label: 'model cost' }] : []),
    { value: seconds(run.durationMs), label: 'scan time' },
  ];
}

function fileRows(report: Report): FileRow[] {
  const findings = groupBy(standingFindings(report), ({ file }) => file);
  return report.files.map((file) => ({
    path: file.path,
    outcome: file.outcome,
    reason:
      file.outcome === 'scanned'
        ? (file.hunters ?? []).map((name) => `by ${name}`).join(', ')
        : reasonOf(file),
    lines: file.lines,
    findings: findings.get(file.path)?.length ?? 0,
  }));
}

function costTable({ run: { usage } }: Report): Table {
  if (usage === undefined) {
    const note = 'Bug Hunter called no model. What a worker or a coding agent spends is not seen.';
    return { title: 'Cost', head: [], rows: [], notes: [note] };
  }
  const { head, rows, notes } = usageTable(usage);
  return {
    title: 'Cost',
    head: head.with(0, 'role'),
    rows,
    notes: notes.map((note) => note.join(': ')),
  };
}

function runTables(report: Report): Table[] {
  const { tool, run, targets, rules, verification } = report;
  const checked = verification?.ok ? 'Every required check passed.' : 'Verification failed.';
  return [
    {
      title: 'Checks',
      head: CHECK_COLUMNS,
      rows: checkRows(report),
      notes: [verification ? checked : 'No verification plan was run.'],
    },
    costTable(report),
    {
      title: 'This run',
      head: [],
      rows: [
        ['Tool', `${tool.name} ${tool.version}`],
        ['Run', run.resumed ? `${run.id} (resumed)` : run.id],
        ['Paths', targets.join(', ')],
        ['Rules', rules.map(({ id }) => id).join(', ') || 'none'],
        ...run.notices.map((notice) => ['Note', notice]),
      ],
    },
  ];
}

export function describeReport(report: Report): PageData {
  const { targets, run, comparison } = report;
  const scope = targets.map((target) => (target === '.' ? 'Whole repository' : target));
  const named = scope.length > 3 ? `${scope.length} paths` : scope.join(', ');
  const time = `${run.generatedAt.slice(0, 16).replace('T', ' ')} UTC`;
  const entries = entriesOf(report);
  return {
    subtitle: [named, comparedWith(report), time].filter(Boolean).join(' · '),
    summary: summaryLine(report),
    incomplete: report.complete ? undefined : report.incompleteReasons,
    figures: figuresOf(report),
    compared: comparison !== undefined,
    entries,
    map: routeMapOf(report, entries),
    excerpts: report.excerpts ?? [],
    files: fileRows(report),
    gaps: [
      ...placeTable(
        'Gaps',
        limitsOf(report).map((gap) => ({ ...gap, reason: reasonOf(gap) })),
      ),
      ...lostInputTable(report),
    ],
    changes: [
      ...accessLists(report).map(({ title, rows }) => ({
        title,
        head: ['Entry point', 'Access', 'Handler'],
        rows: rows.map(({ route, access, place }) => [route, access, place]),
      })),
      ...changeLists(report).flatMap(({ title, entries }) => placeTable(title, entries)),
      ...placeTable('Not scanned again', comparison?.notRescanned.map(earlierEntry) ?? []),
    ],
    run: runTables(report),
  };
}
