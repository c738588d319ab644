import type { Report } from '@bug-hunter/contracts';
import { changeLists, comparedWith } from './change-lists.js';
import { harmlessLogLine, harmlessText } from './harmless-text.js';
import type { RenderOptions } from './options.js';
import { findingLines, hypothesisLines } from './pretty-finding.js';
import { usageLines } from './pretty-usage.js';
import { SHORTFALL_TITLES, placeOf, shortfallsOf, type FileEntry } from './shortfalls.js';
import { newFindings } from './standing.js';
import { counted, summaryLine } from './summary.js';
import { Terminal, paragraphs, type Tone } from './terminal.js';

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
  return changeLists(report).map(({ title, entries }) => [
    terminal.paint('bold', title),
    ...entries.map((entry) => entryLine(entry, terminal)),
  ]);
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

/** The lists of files can be long, so they come first and the findings stay on the screen. */
export function renderPretty(report: Report, options: RenderOptions): string {
  const terminal = new Terminal(options);
  const findings = newFindings(report);
  const hypotheses = options.showHypotheses ? report.hypotheses : [];
  const hidden = report.hypotheses.length - hypotheses.length;
  const hint = `${counted(hidden, 'undecided hypothesis', 'undecided hypotheses')}: see --show-hypotheses`;
  const lines = paragraphs([
    ...coverageBlocks(report, terminal),
    ...changeBlocks(report, terminal),
    ...hypotheses.map((hypothesis) => hypothesisLines(hypothesis, terminal)),
    ...findings.map((finding) => findingLines(finding, terminal)),
    checkLines(report, terminal),
    usageLines(report, terminal),
    report.run.notices.flatMap((notice) => terminal.field('note', notice)),
    incompleteLines(report, terminal),
    [
      terminal.paint('dim', harmlessText(comparedWith(report) ?? '')),
      ...(hidden > 0 ? [terminal.paint('dim', hint)] : []),
      terminal.paint(summaryTone(report, findings.length), harmlessText(summaryLine(report))),
    ].filter(Boolean),
  ]);
  return lines.map((line) => `${harmlessLogLine(line.trimEnd())}\n`).join('');
}
