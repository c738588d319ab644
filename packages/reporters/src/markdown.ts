import type { Hypothesis, Report } from '@bug-hunter/contracts';
import { accessLists } from './access-lists.js';
import { changeLists, comparedWith } from './change-lists.js';
import { CHECK_COLUMNS, checkRows } from './checks.js';
import { HOW_TO_CLOSE, LOST_INPUT, extentOf, gapsToShow, rowLines } from './lost-input.js';
import { markdownAccess } from './markdown-access.js';
import { markdownFinding, markdownTrace } from './markdown-finding.js';
import { markdownCode, markdownProse, markdownText } from './markdown-text.js';
import type { RenderOptions } from './options.js';
import { SHORTFALL_TITLES, placeOf, shortfallsOf, type FileEntry } from './shortfalls.js';
import { newFindings, newHypotheses } from './standing.js';
import { counted, oldHypothesesLine, summaryLine } from './summary.js';
import { usageTable } from './usage.js';

function section(title: string, blocks: readonly string[]): string[] {
  const filled = blocks.filter(Boolean);
  return filled.length === 0 ? [] : [`## ${title}`, ...filled];
}

function list(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

function entryList(entries: readonly FileEntry[]): string {
  return list(entries.map((one) => `${markdownCode(placeOf(one))}: ${markdownProse(one.reason)}`));
}

function table(head: readonly string[], rows: readonly string[][]): string {
  if (rows.length === 0) return '';
  return [head, head.map(() => '---'), ...rows.map((row) => row.map(markdownText))]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

function hypothesisBlocks({ file, lines, claim, question, trace = [] }: Hypothesis): string[] {
  return [
    `### ${markdownCode(lines === undefined ? file : `${file}:${lines}`)}`,
    markdownProse(claim),
    ...markdownTrace(trace),
    question ? `**Question:** ${markdownProse(question)}` : '',
  ];
}

function lostInputBlocks(report: Report, showGaps: boolean | undefined): string[] {
  const { shown, rest } = gapsToShow(report, showGaps);
  if (shown.length === 0) return [];
  const items = shown.map((gap) =>
    [
      `${markdownProse(gap.detail)} ${extentOf(gap)}, the first at ${markdownCode(placeOf(gap))}.`,
      ...rowLines(gap).map(markdownCode),
    ].join('\n  - '),
  );
  return [list(items), rest ? `${rest}: see \`--show-gaps\`.` : '', markdownText(HOW_TO_CLOSE)];
}

function usageBlocks({ run: { usage } }: Report): string[] {
  if (usage === undefined) return [];
  const { head, rows, notes } = usageTable(usage);
  return [table(head, rows), list(notes.map(([label, text]) => `${label}: ${markdownText(text)}`))];
}

/** GitHub-flavoured. The verdict comes first, because a forge may cut a long text short. */
export function renderMarkdown(
  report: Report,
  { showHypotheses, showGaps }: RenderOptions,
): string {
  const shortfalls = shortfallsOf(report);
  const hypotheses = newHypotheses(report);
  const hint = `${counted(hypotheses.length, 'flow')} could not be decided: see \`--show-hypotheses\`.`;
  const blocks = [
    '# Bug Hunter report',
    markdownText(summaryLine(report)),
    markdownText(comparedWith(report) ?? ''),
    report.complete ? '' : '**The scan is incomplete: bugs may be missing.**',
    list(report.incompleteReasons.map(markdownProse)),
    ...section(
      report.comparison ? 'New findings' : 'Findings',
      newFindings(report).flatMap((finding) => [
        `### ${markdownCode(`${finding.file}:${finding.lines}`)}`,
        markdownFinding(finding),
      ]),
    ),
    ...accessLists(report).flatMap(({ title, rows }) => section(title, [markdownAccess(rows)])),
    ...changeLists(report).flatMap(({ title, entries }) => section(title, [entryList(entries)])),
    ...section('Hypotheses', [
      ...(showHypotheses || hypotheses.length === 0
        ? hypotheses.flatMap(hypothesisBlocks)
        : [hint]),
      oldHypothesesLine(report),
    ]),
    ...section('Checks', [table(CHECK_COLUMNS, checkRows(report))]),
    ...section('Model usage', usageBlocks(report)),
    ...Object.entries(SHORTFALL_TITLES).flatMap(([kind, title]) =>
      section(title, [entryList(shortfalls.filter((one) => one.kind === kind))]),
    ),
    ...section(LOST_INPUT, lostInputBlocks(report, showGaps)),
    ...section('Notes', [list(report.run.notices.map(markdownProse))]),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
