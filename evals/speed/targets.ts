import { table } from '../harness/layout.js';
import type { Sample } from './stopwatch.js';

export type Measure =
  | 'floor'
  | 'cold'
  | 'warm'
  | 'edit'
  | 'base'
  | 'semgrep'
  | 'one copy'
  | 'ten copies'
  | 'node'
  | 'help';

/** By repository, or `-` for what needs none. */
export type Samples = Map<string, Map<Measure, Sample[]>>;

interface Target {
  title: string;
  /** The first's time is divided by the second's. One alone stands for its peak memory, in GB. */
  of: readonly [Measure, Measure?];
  limit: number;
  atLeast?: true;
}

export const TARGETS = {
  semgrep: { title: 'Semgrep / cold scan', of: ['semgrep', 'cold'], limit: 5, atLeast: true },
  cold: { title: 'Cold scan / floor', of: ['cold', 'floor'], limit: 5 },
  warm: { title: 'Second scan / floor', of: ['warm', 'floor'], limit: 1 },
  edit: { title: 'One-file change / floor', of: ['edit', 'floor'], limit: 2.5 },
  base: { title: 'Cold --base / cold scan', of: ['base', 'cold'], limit: 1.5 },
  memory: { title: 'Peak memory, GB', of: ['cold'], limit: 1.5 },
  copies: { title: 'Ten copies / one', of: ['ten copies', 'one copy'], limit: 11 },
  help: { title: '--help / bare Node', of: ['help', 'node'], limit: 3 },
} as const satisfies Record<string, Target>;
export type Row = keyof typeof TARGETS;

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

const seconds = (samples: readonly Sample[]): number[] => samples.map((one) => one.seconds);
const gigabytes = (samples: readonly Sample[]): number =>
  Math.max(...samples.map(({ peakBytes = NaN }) => peakBytes)) / 1e9;
const shown = (value: number): string => (Number.isNaN(value) ? '-' : value.toFixed(2));

export function timesTable(samples: Samples): string[] {
  const rows = [...samples].flatMap(([name, measures]) =>
    [...measures].map(([measure, runs]) => {
      const times = seconds(runs);
      const cpu = median(runs.map(({ cpuSeconds = NaN }) => cpuSeconds));
      const values = [median(times), Math.min(...times), Math.max(...times), cpu, gigabytes(runs)];
      return [name, measure, runs.length, ...values.map(shown)];
    }),
  );
  const head = ['repository', 'measure', 'runs', 'median s', 'least', 'most', 'CPU s', 'peak GB'];
  return table([head, ...rows]);
}

/** A row that was asked for and has no samples is neither met nor missed. */
export function judge(samples: Samples, rows: readonly Row[]): { lines: string[]; met: boolean } {
  let met = true;
  const cells = rows.flatMap((row) => {
    const { title, of, limit, atLeast }: Target = TARGETS[row];
    const target = `${atLeast ? 'at least' : 'at most'} ${limit}`;
    const found = [...samples].flatMap(([name, measures]) => {
      const [top, bottom] = of.map((measure) => measure && measures.get(measure));
      if (!top || (of[1] && !bottom)) return [];
      const value = bottom ? median(seconds(top)) / median(seconds(bottom)) : gigabytes(top);
      const holds = atLeast ? value >= limit : value <= limit;
      met &&= holds;
      return [[title, name, shown(value), target, holds ? 'met' : 'MISSED']];
    });
    return found.length > 0 ? found : [[title, '-', '-', target, 'not measured']];
  });
  return { lines: table([['measure', 'repository', 'result', 'target', ''], ...cells]), met };
}
