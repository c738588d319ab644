import { compareText, isGapOfMap } from '@bug-hunter/contracts/internal';
import type { Comparison, FileCoverage, Gap, Report } from '@bug-hunter/contracts/internal';
import { blindGapsOf, limitsOf } from './gaps.js';

/** Such as `2 hypotheses were there before.` */
export function oldHypothesesLine({ hypotheses }: Report): string {
  const { length } = hypotheses.filter(({ baselineState }) => baselineState === 'unchanged');
  return length === 0
    ? ''
    : `${counted(length, 'hypothesis was', 'hypotheses were')} there before.`;
}

export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

export function words(code: string): string {
  return code.replaceAll('-', ' ');
}

/** Such as `too large: 9 MB is over the limit`. */
export function reasonOf({ reason, detail }: FileCoverage | Gap): string {
  const name = words(reason ?? 'no reason recorded');
  return detail ? `${name}: ${detail}` : name;
}

/** Such as ` (2 parse error, 1 over budget)`, or nothing. */
function tally(items: readonly (FileCoverage | Gap)[]): string {
  const counts = new Map<string, number>();
  for (const { reason = 'other' } of items) counts.set(reason, (counts.get(reason) ?? 0) + 1);
  const parts = [...counts]
    .sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]))
    .map(([reason, count]) => `${count} ${words(reason)}`);
  return parts.length === 0 ? '' : ` (${parts.join(', ')})`;
}

/** Such as `98%` of `source lines`. */
export function lineShare(report: Report): { percent: string; of: string } | undefined {
  const { total, analysed } = report.summary.lines;
  if (total === 0) return undefined;
  // Rounded down, so that 100% means every line.
  const percent = Math.floor((analysed * 100) / total);
  const share = percent === 0 && analysed > 0 ? '<1' : String(percent);
  const uncounted = report.files.some(
    (file) => file.outcome !== 'skipped' && file.lines === undefined && file.outcome !== 'scanned',
  );
  return { percent: `${share}%`, of: uncounted ? 'the lines that were read' : 'source lines' };
}

function findingCount(report: Report): string {
  const count = (status: string): number =>
    report.findings.filter((finding) => finding.status === status).length;
  const review = count('needs-review');
  const dismissed = count('dismissed');
  return (
    counted(report.findings.length - dismissed, 'finding') +
    (report.complete ? '' : ' so far') +
    (review > 0 ? ` (${counted(review, 'needs', 'need')} review)` : '') +
    (dismissed > 0 ? ` · ${dismissed} dismissed` : '')
  );
}

function comparisonCounts({ counts, notRescanned, ...change }: Comparison): (string | false)[] {
  const { newlySkipped, newSuppressions } = change;
  return [
    `${counts.new} new, ${counts.unchanged} unchanged, ${counts.resolved} resolved`,
    notRescanned.length > 0 && `${notRescanned.length} not scanned again`,
    newlySkipped.length > 0 && counted(newlySkipped.length, 'newly skipped file'),
    newSuppressions.length > 0 && counted(newSuppressions.length, 'new suppression'),
  ];
}

function needingModel({ files }: Report): string {
  const count = files.filter(({ reason }) => reason === 'no-hunter').length;
  return count === 0 ? '' : ` (${counted(count, 'needs', 'need')} a model)`;
}

function modelReads({ files }: Report): string | false {
  const [whole = 0, part = 0, none = 0] = ['whole', 'part', undefined].map(
    (read) => files.filter((file) => file.outcome !== 'skipped' && file.modelRead === read).length,
  );
  return whole + part > 0 && `a model read ${whole} whole, ${part} in part and ${none} not at all`;
}

/** How many entry points were found, in how many their input was followed, and where it was not. */
export function inputCounts(report: Report): string[] {
  const { entryPoints } = report.summary;
  if (entryPoints === undefined) return [];
  const { total, followed, none } = entryPoints;
  const share =
    total > none ? `, input followed in ${followed} of the ${total - none} that take any` : '';
  const gaps = blindGapsOf(report).filter((gap) => !isGapOfMap(gap));
  const places = gaps.reduce((sum, { cause }) => sum + cause.count, 0);
  return [
    counted(total, 'entry point') + share,
    ...(places > 0
      ? [`input lost at ${counted(places, 'place')} (${counted(gaps.length, 'cause')})`]
      : []),
  ];
}

/** What was found and how much was looked at. It holds repository text, unescaped. */
export function summaryLine(report: Report): string {
  const { total, scanned, limited, skipped, notAnalysed, failed } = report.summary.files;
  const { comparison, suppressed = [] } = report;
  const share = lineShare(report);
  const limits = limitsOf(report);
  const skippedFiles = report.files.filter((file) => file.outcome === 'skipped');
  return [
    !report.complete && 'INCOMPLETE',
    findingCount(report),
    ...(comparison ? comparisonCounts(comparison) : []),
    suppressed.length > 0 && `${suppressed.length} suppressed`,
    `${scanned + limited} of ${counted(total - skipped, 'file')} analysed${share ? ` (${share.percent} of ${share.of})` : ''}`,
    modelReads(report),
    limited > 0 && `${limited} with a limit`,
    notAnalysed > 0 && `${notAnalysed} not analysed${needingModel(report)}`,
    failed > 0 && `${failed} failed`,
    skipped > 0 && `${skipped} skipped by rule${tally(skippedFiles)}`,
    limits.length > 0 && `${counted(limits.length, 'gap')}${tally(limits)}`,
    ...inputCounts(report),
  ]
    .filter((part) => part !== false)
    .join(' · ');
}
