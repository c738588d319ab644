import type { Report } from '@bug-hunter/contracts';
import { accessLists, cappedLines } from './access-lists.js';
import { changeLists, comparedWith } from './change-lists.js';
import { harmlessText } from './harmless-text.js';
import { lostInputLines } from './lost-input.js';
import type { RenderOptions } from './options.js';
import { findingLines, hypothesisLines } from './pretty-finding.js';
import { usageLines } from './pretty-usage.js';
import { SHORTFALL_TITLES, placeOf, shortfallsOf, type FileEntry } from './shortfalls.js';
import { newFindings, newHypotheses } from './standing.js';
import { counted, oldHypothesesLine, summaryLine } from './summary.js';
import { Terminal, printed, type Tone } from './terminal.js';

function entryLine(entry: FileEntry, terminal: Terminal): string {
  return `  ${harmlessText(placeOf(entry))}  ${terminal.paint('dim', harmlessText(entry.reason))}`;
}

function coverageBlocks(report: Report, terminal: Terminal): string[][] {
  const shortfalls = shortfallsOf(report);
  return Object.entries(SHORTFALL_TITLES).map(([kind, title]) => {
    const lines = shortfalls
      .filter((shortfall) => shortfall.kind === kind)
      .map((shortfall) => entryLine(shortfall, terminal));
    if (lines.length === 0) return [];
    return [terminal.paint(kind === 'failed' ? 'red' : 'bold', title), ...lines];
  });
}

function changeBlocks(report: Report, terminal: Terminal): string[][] {
  const ofFiles = changeLists(report).map(({ title, entries }) => [
    terminal.paint('bold', title),
    ...entries.map((entry) => entryLine(entry, terminal)),
  ]);
  const ofRoutes = accessLists(report).map(({ title, rows }) => [
    terminal.paint('bold', title),
    ...cappedLines(
      rows,
      ({ route, access, place }) =>
        `${harmlessText(`${route}  ${access}`)}  ${terminal.paint('dim', harmlessText(place))}`,
    ).map((line) => `  ${line}`),
  ]);
  return [...ofFiles, ...ofRoutes];
}

function checkLines({ verification }: Report, terminal: Terminal): string[] {
  if (verification === undefined || verification.checks.length === 0) return [];
  return [
    terminal.paint(verification.ok ? 'bold' : 'red', 'Checks'),
    ...verification.checks.map(({ id, kind, required, status, findingIds }) => {
      const about = findingIds.length > 0 ? `  for ${findingIds.join(', ')}` : '';
      const name = `${id} (${kind}${required ? ', required' : ''})`;
      return harmlessText(`  ${status.padEnd(8)}  ${name}${about}`);
    }),
  ];
}

/** Under a heading of their own, since a field would read as one of the block above. */
function noticeLines({ run: { notices } }: Report, terminal: Terminal): string[] {
  if (notices.length === 0) return [];
  const lines = notices.flatMap((notice) =>
    notice
      .trimEnd()
      .split(/\r?\n/)
      .flatMap((line) => terminal.wrap(line, 4))
      .map((line, at) => (at === 0 ? '  - ' : '    ') + line),
  );
  return [terminal.paint('bold', 'Notes'), ...lines];
}

function incompleteLines(report: Report, terminal: Terminal): string[] {
  if (report.complete) return [];
  return [
    terminal.paint('red', 'The scan is incomplete: bugs may be missing.'),
    ...report.incompleteReasons.flatMap((reason) => terminal.field('because', reason)),
  ];
}

function summaryTone(report: Report, findings: number): Tone {
  if (!report.complete) return 'red';
  const { limited, notAnalysed, failed } = report.summary.files;
  return findings + limited + notAnalysed + failed + report.gaps.length === 0 ? 'green' : 'bold';
}

/** For a reader with little room: the summary first, and of each later part as much as fits. */
export function renderBrief(report: Report, characters: number, howToSeeAll: string): string {
  const terminal = new Terminal({});
  let left = characters;
  const fitting = (
    parts: string[][],
    share: number,
    rest: (count: number) => string,
  ): string[][] => {
    const floor = left * (1 - share);
    const count = parts.findIndex((part) => {
      const size = printed([part]).length + 1;
      if (left - size < floor) return true;
      left -= size;
      return false;
    });
    return count < 0 ? parts : [...parts.slice(0, count), [rest(parts.length - count)]];
  };
  const lines = (all: string[], share: number): string[] =>
    fitting(
      all.map((line) => [line]),
      share,
      (count) => `  and ${counted(count, 'more line')}`,
    ).flat();
  const notes = noticeLines(report, terminal);
  return printed([
    [summaryLine(report), comparedWith(report) ?? ''].filter(Boolean).map(harmlessText),
    lines([...incompleteLines(report, terminal), ...notes], 0.2),
    lines([...coverageBlocks(report, terminal), ...changeBlocks(report, terminal)].flat(), 0.2),
    ...fitting(
      newFindings(report).map((finding) => findingLines(finding, terminal)),
      1,
      (count) => `Not shown: ${counted(count, 'more finding')}. ${howToSeeAll}`,
    ),
  ]);
}

/** The lists of files can be long, so they come first and the findings stay on the screen. */
export function renderPretty(report: Report, options: RenderOptions): string {
  const terminal = new Terminal(options);
  const findings = newFindings(report);
  const undecided = newHypotheses(report);
  const hypotheses = options.showHypotheses ? undecided : [];
  const hidden = undecided.length - hypotheses.length;
  const old = oldHypothesesLine(report);
  const hint = `${counted(hidden, 'undecided hypothesis', 'undecided hypotheses')}: see --show-hypotheses`;
  return printed([
    ...coverageBlocks(report, terminal),
    lostInputLines(report, options.showGaps, terminal),
    ...changeBlocks(report, terminal),
    ...hypotheses.map((hypothesis) => hypothesisLines(hypothesis, terminal)),
    options.showHypotheses && report.hypotheses.length === 0 ? ['No hypotheses.'] : [],
    ...findings.map((finding) => findingLines(finding, terminal)),
    checkLines(report, terminal),
    usageLines(report, terminal),
    noticeLines(report, terminal),
    incompleteLines(report, terminal),
    [
      terminal.paint('dim', harmlessText(comparedWith(report) ?? '')),
      terminal.paint('dim', old),
      ...(hidden > 0 ? [terminal.paint('dim', hint)] : []),
      terminal.paint(summaryTone(report, findings.length), harmlessText(summaryLine(report))),
    ].filter(Boolean),
  ]);
}
