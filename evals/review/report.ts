import { fraction, section, table } from '../harness/layout.js';
import { SETS, type Labels } from './cases.js';
import type { RunRecord } from './records.js';
import { tallyOf, type Tally } from './score.js';
import { ARMS } from './wrappers/case-folder.js';

type Scored = RunRecord & { tally: Tally };

const TITLES = {
  python: 'Small applications (precision by their labels)',
  'apps-dev': 'Fixes in applications (precision by model-labelled verdicts)',
};
const HEAD = [
  ...['case', 'arm', 'found', 'analyzer had', 'precision', 'unjudged', 'tasks', 'source tokens'],
  ...['characters shown', 'tokens shown', 'tokens a bug'],
];

function sum(runs: readonly Scored[], key: keyof Tally): number {
  return runs.reduce((total, { tally }) => total + tally[key], 0);
}

function row(name: string, arm: string, runs: readonly Scored[]): (string | number)[] {
  const of = (key: keyof Tally): number => sum(runs, key);
  return [
    ...[name, arm, fraction(of('found'), of('labelled')), of('byAnalyzer')],
    ...[fraction(of('right'), of('judged')), of('unjudged'), of('tasks'), of('sourceTokens')],
    ...[of('characters'), of('tokens')],
    of('found') === 0 ? '-' : Math.round(of('tokens') / of('found')),
  ];
}

function comparison(runs: readonly Scored[]): string[] {
  const paired = runs.filter((a) => runs.some((b) => a.name === b.name && a.arm !== b.arm));
  if (paired.length === 0) return [];
  const ours = paired.filter(({ arm }) => arm === 'review');
  const theirs = paired.filter(({ arm }) => arm === 'baseline');
  const ratio = (key: keyof Tally): number => sum(ours, key) / sum(theirs, key);
  const perBug = ratio('tokens') / ratio('found');
  const isDefined = Number.isFinite(perBug) && perBug > 0;
  return [
    `Review against baseline, on the cases that have both (${ours.length}): ` +
      `${ratio('tokens').toFixed(2)} times the tokens` +
      (isDefined ? `, ${perBug.toFixed(2)} times the tokens a bug.` : '; an arm found no bug.'),
  ];
}

export function report(records: readonly RunRecord[], labels: Labels): string[] {
  const scored = records.map((record) => ({ ...record, tally: tallyOf(record, labels) }));
  const sets = SETS.flatMap((set) => {
    const runs = scored.filter((run) => run.set === set);
    if (runs.length === 0) return [];
    const cases = runs.map((run) =>
      row(run.name, run.complete ? run.arm : `${run.arm} (incomplete)`, [run]),
    );
    const totals = ARMS.flatMap((arm) => {
      const own = runs.filter((run) => run.arm === arm);
      return own.length > 0 ? [row(`all ${own.length}`, arm, own)] : [];
    });
    return section(TITLES[set], [...table([HEAD, ...cases, ...totals]), ...comparison(runs)]);
  });
  return [`Model: ${[...new Set(records.map(({ model }) => model))].join(', ')}`, ...sets];
}
