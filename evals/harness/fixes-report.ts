import { createSuite, estimate, score } from '@bug-hunter/benchmark';
import type { BenchmarkReport, RunInput, RunsInput, Suite } from '@bug-hunter/benchmark';
import { compareText, groupBy } from '@bug-hunter/contracts/internal';
import { reportChanges, reportTrouble } from './changes.js';
import { fraction, percent, section, table } from './layout.js';
import type { FixCase } from './manifest.js';
import type { Outcome, Scanned } from './results.js';
import type { Scan } from './scan.js';

type Scorable = FixCase & Outcome;

const HEAD = { schemaVersion: 1, suiteId: 'fixes' } as const;
const MATCHING = { anchor: 'start', pairedFix: true, unlabelled: 'unjudged' } as const;

function bodyOf(scan: Scan | undefined): NonNullable<RunInput['fixed']> {
  if (!scan) return { findings: [], complete: false };
  const findings = scan.findings.map(({ ruleId, file, line }) => ({
    ruleId,
    file,
    lines: line === 0 ? undefined : String(line),
  }));
  return { findings, complete: scan.complete, unanalysedFiles: scan.unanalysedFiles };
}

function benchmarkOf(cases: readonly Scorable[]): [Suite, RunsInput] {
  const labels = cases.map(({ id, class: category, locations }) => {
    const places = locations.map(({ file, line }) => ({ file, lines: String(line) }));
    const label = { labelId: id, category, otherLocations: places.slice(1) };
    return { id, findings: places.slice(0, 1).map((place) => ({ ...label, ...place })) };
  });
  const runs = cases.map(({ id, scan, fixed }) => ({
    runId: id,
    caseId: id,
    ...bodyOf(scan),
    fixed: fixed && bodyOf(fixed),
  }));
  const manifest = { ...HEAD, matching: MATCHING, cases: cases.map(({ id }) => ({ id })) };
  return [createSuite(manifest, labels), { ...HEAD, runs }];
}

function scoreOf(cases: readonly Scorable[]): BenchmarkReport {
  return score(...benchmarkOf(cases));
}

function isFound(item: FixCase, scan: Scan | undefined): boolean {
  return scoreOf([{ ...item, scan }]).aggregate.truePositives > 0;
}

export function isCleared(item: Scorable): boolean {
  return (scoreOf([item]).aggregate.cleared ?? 0) > 0;
}

/** Only a case that was found can be cleared. */
export function fixToScan(item: FixCase, scan: Scan): string | undefined {
  return isFound(item, scan) ? item.fixedCommit : undefined;
}

function totalsRow(name: string, cases: readonly Scorable[]): (string | number)[] {
  const { aggregate } = scoreOf(cases);
  const { recall, clearedRate } = estimate(...benchmarkOf(cases));
  const cell = (count: number, { low, high }: typeof recall): string =>
    fraction(count, cases.length) +
    (low === null || high === null ? '' : ` (${percent(low)} to ${percent(high)})`);
  // A failed scan has no count of findings; as a zero it would flatter the median.
  const counted = cases.filter(({ scan }) => scan);
  return [
    name,
    cell(aggregate.truePositives, recall),
    cell(aggregate.cleared ?? 0, clearedRate),
    aggregate.clearedUnknown ?? 0,
    counted.length === 0 ? '-' : (scoreOf(counted).aggregate.medianFindings ?? '-'),
    cases.filter(({ failure }) => failure !== undefined).length,
  ];
}

function details(cases: readonly Scanned<FixCase>[]): string[] {
  const { aggregate, runs } = scoreOf(cases);
  const labels = new Map(runs.map(({ caseId, labels: [label] }) => [caseId, label]));
  const byClass = Object.entries(aggregate.byCategory).map(([name, counts]) => [
    name,
    fraction(counts.matched, counts.expected),
    fraction(counts.cleared ?? 0, counts.expected),
  ]);
  const missed = cases.filter(({ id }) => !labels.get(id)?.found);
  const misses = [...groupBy(missed, (item) => item.class)]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([name, group]) => [
      name,
      ...group.map(({ id, locations, scan }) => {
        const places = locations.slice(0, 3).map(({ file, line }) => `${file}:${line}`);
        return `  ${id} ${places.join(' ')}${scan ? '' : ' (failed)'}`;
      }),
    ]);
  const uncleared = [...labels].flatMap(([id, label]) =>
    label?.found && !label.cleared
      ? `${id} ${label.ruleIds.join(' ')}${label.cleared === null ? ' (unknown)' : ''}`
      : [],
  );
  const flips = cases.flatMap((item) => {
    const found = labels.get(item.id)?.found;
    if (!item.previous || isFound(item, item.previous) === found) return [];
    return `${found ? 'now found' : 'now missed'} ${item.id}`;
  });
  return [
    ...section('By class', table([['class', 'found', 'cleared'], ...byClass])),
    ...section('Misses', misses),
    ...section('Found, but not cleared', uncleared),
    ...section('Cases since the last run', flips),
    ...reportChanges(cases),
    ...reportTrouble(cases),
  ];
}

export function reportFixes(cases: readonly Scanned<FixCase>[], reveal: boolean): string[] {
  const tune = cases.filter(({ heldAside }) => !heldAside);
  const aside = cases.filter(({ heldAside }) => heldAside);
  const splits = Object.entries({ tune, 'held-aside': aside }).filter(
    ([, some]) => some.length > 0,
  );
  const rows = splits.map(([name, some]) => totalsRow(name, some));
  if (rows.length > 1) rows.push(totalsRow('all', cases));
  const head = ['split', 'found', 'cleared', 'cleared unknown', 'median findings', 'failed'];
  const shown = reveal ? cases : tune;
  return [
    ...section('Totals, with 95% bootstrap intervals', table([head, ...rows])),
    ...(shown.length < cases.length
      ? ['', 'Held-aside cases appear only in the totals; --reveal shows them.']
      : []),
    ...(shown.length > 0 ? details(shown) : []),
  ];
}
