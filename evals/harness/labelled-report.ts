import type { Aggregate, RunScore } from '@bug-hunter/benchmark';
import { compareText, groupBy } from '@bug-hunter/contracts/internal';
import { reportChanges, reportTrouble } from './changes.js';
import { scoreLabelled, type AppScore, type Label, type LabelledScore } from './labelled-score.js';
import { fraction, section, table } from './layout.js';
import type { LabelledCase } from './manifest.js';
import type { Scanned } from './results.js';
import { describeFinding, type Finding } from './scan.js';

const METRICS = { precision: 'precision', recall: 'recall', F1: 'f1' } as const;

function decimal(value: number | null): string {
  return value === null ? '-' : value.toFixed(2);
}

function figures(result: RunScore | Aggregate): (string | number)[] {
  const shares = Object.values(METRICS).map((metric) => decimal(result[metric]));
  return [result.truePositives, result.falsePositives, result.falseNegatives, ...shares];
}

function byApp({ apps, aggregate }: LabelledScore): string[] {
  const extras = (some: AppScore[]): number[] => [
    some.flatMap(({ run }) => run.flaggedSafeLabelIds).length,
    some.flatMap(({ unscored }) => unscored).length,
  ];
  const rows = apps.map((one) => {
    const state = !one.app.scan ? 'failed' : one.run.complete ? '' : 'incomplete';
    return [one.app.id, ...figures(one.run), ...extras([one]), state];
  });
  const head = ['application', 'hits', 'false', 'missed', ...Object.keys(METRICS)];
  return table([
    [...head, 'safe flagged', 'not security'],
    ...rows,
    ['all', ...figures(aggregate), ...extras(apps)],
  ]);
}

function intervalRows({ intervals }: LabelledScore): string[][] {
  return Object.entries(METRICS).flatMap(([name, metric]) => {
    const { value, low, high } = intervals[metric];
    return low === null ? [] : [[name, `${decimal(value)} (${decimal(low)} to ${decimal(high)})`]];
  });
}

function byClass({ aggregate }: LabelledScore): string[] {
  const rows = Object.entries(aggregate.byCategory).map(([name, { matched, expected }]) => [
    name,
    fraction(matched, expected),
  ]);
  return rows.length === 0 ? [] : table([['class', 'found'], ...rows]);
}

function byRule({ apps }: LabelledScore): string[] {
  const judged = apps.flatMap(({ hits, wrong }) => [
    ...hits.map(({ finding }) => ({ rule: finding.ruleId, hit: true })),
    ...wrong.map(({ ruleId }) => ({ rule: ruleId, hit: false })),
  ]);
  const rows = [...groupBy(judged, ({ rule }) => rule)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([rule, group]) => {
      const hits = group.filter(({ hit }) => hit).length;
      return [hits, group.length - hits, rule];
    });
  // The rule comes last, because a peer's ids can be wider than a terminal.
  return rows.length === 0 ? [] : table([['hits', 'false', 'rule'], ...rows]);
}

function findingText(finding: Finding): string {
  return `${describeFinding(finding)} ${finding.cwes?.join(',') || 'no CWE'}`;
}

function labelText({ class: name, file, start, end, cwes }: Label): string {
  return `${name} ${file}:${start}${end > start ? `-${end}` : ''} ${cwes.join(',')}`;
}

function listOf({ app, hits, wrong, misses }: AppScore): string[] {
  const inOrder = misses.toSorted((a, b) => compareText(a.file, b.file) || a.start - b.start);
  return section(app.id, [
    ...hits.map(({ finding, label }) => `hit   ${findingText(finding)} = ${labelText(label)}`),
    ...wrong.map((finding) => `false ${findingText(finding)}`),
    ...inOrder.map((label) => `miss  ${labelText(label)}`),
  ]);
}

export function reportLabelled(cases: readonly Scanned<LabelledCase>[], list: boolean): string[] {
  const result = scoreLabelled(cases);
  const bare = result.apps.flatMap(({ wrong }) => wrong).filter(({ cwes }) => !cwes?.length);
  return [
    ...section('Security findings against the labels', byApp(result)),
    ...(bare.length > 0
      ? ['', `False findings that name no CWE, and so cannot match: ${bare.length}`]
      : []),
    ...section(
      'Totals, with 95% bootstrap intervals over the applications',
      table(intervalRows(result)),
    ),
    ...section('By class', byClass(result)),
    ...section('By rule', byRule(result)),
    ...(list ? result.apps.flatMap(listOf) : []),
    ...reportChanges(cases),
    ...reportTrouble(cases),
  ];
}
