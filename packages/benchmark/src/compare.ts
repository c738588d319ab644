import { z } from 'zod';
import { aggregateOf, headlineOf, type Aggregate, type Headline } from './aggregate.js';
import { resample } from './bootstrap.js';
import { check } from './document.js';
import { BenchmarkError } from './error.js';
import type { MatchRule } from './fit.js';
import { precisionRecallOf, type CurvePoint } from './quality.js';
import { checkRuns, type Runs, type RunsInput, type Tool } from './runs.js';
import type { RunScore } from './score-run.js';
import { ruleOf, scoreRuns } from './score.js';
import { groupBy, percentile, sum, type Measure } from './statistics.js';
import type { MatchingInput, Suite } from './suite.js';
import { VERSION } from './version.js';

const bootstrapSchema = z.object({
  seed: z.int().default(1),
  resamples: z.int().min(100).max(100_000).default(2000),
  confidence: z.number().gt(0).lt(1).default(0.95),
});

export type CompareOptions = z.input<typeof bootstrapSchema> & { matching?: MatchingInput };

export interface Estimate {
  value: Measure;
  low: Measure;
  high: Measure;
}

export type Metric = 'precision' | 'recall' | 'f1' | 'clearedRate';
export type Estimates = Record<Metric, Estimate>;

export interface ComparedTool {
  /** The tool's name, with what tells it from the other rows. */
  label: string;
  tool: Tool;
  profile: string;
  evidenceKind: Runs['evidenceKind'] | null;
  estimates: Estimates;
  /** This tool minus the first, on the same resampled cases. */
  difference: Estimates | null;
  aggregate: Aggregate;
  /** Empty unless every finding is judged and has a confidence. */
  precisionRecall: CurvePoint[];
}

export interface Comparison {
  schemaVersion: 1;
  artifact: 'benchmark-comparison';
  suiteId: string;
  manifestSha256: string;
  scorerVersion: string;
  /** True for a fixture or made-up runs, which are never a ranking. */
  calibration: boolean;
  caseCount: number;
  matching: MatchRule;
  bootstrap: z.output<typeof bootstrapSchema>;
  /** A case that one tool excludes is left out for all. */
  exclusions: { caseId: string; reason: string; tool: string }[];
  tools: ComparedTool[];
}

/** `series` gives a metric on all cases, then on each resample. */
function estimatesOf(series: (metric: Metric) => Measure[], confidence: number): Estimates {
  const tail = (1 - confidence) / 2;
  const of = (metric: Metric): Estimate => {
    const [value = null, ...draws] = series(metric);
    return { value, low: percentile(draws, tail), high: percentile(draws, 1 - tail) };
  };
  return {
    precision: of('precision'),
    recall: of('recall'),
    f1: of('f1'),
    clearedRate: of('clearedRate'),
  };
}

/** The indexes of all cases, then of each resample. One case has no interval. */
function drawsOf(caseCount: number, { seed, resamples }: Comparison['bootstrap']): number[][] {
  const rounds = caseCount > 1 ? resamples : 0;
  return [
    [...Array(caseCount).keys()],
    ...Array.from({ length: rounds }, (_, round) => resample(caseCount, seed, round + 1)),
  ];
}

function curveOf(runs: readonly RunScore[]): CurvePoint[] {
  const samples = runs.flatMap((run) => run.calibrationSamples);
  if (samples.length < sum(runs.map((run) => run.findingCount))) return [];
  return precisionRecallOf(samples, sum(runs.map((run) => run.truePositives + run.falseNegatives)));
}

/** One tool's metrics with their intervals, drawn as in `compare`. Its profiles are pooled. */
export function estimate(suite: Suite, input: RunsInput, options: CompareOptions = {}): Estimates {
  const bootstrap = check(bootstrapSchema, options, 'options');
  const rule = ruleOf(suite, options.matching);
  const runs = scoreRuns(suite, checkRuns(input, suite.manifest), rule);
  const byCase = suite.manifest.cases
    .map(({ id }) => runs.filter(({ caseId }) => caseId === id))
    .filter((own) => own.length > 0);
  const series = drawsOf(byCase.length, bootstrap).map((drawn) =>
    headlineOf(
      drawn.flatMap((index) => byCase[index] ?? []),
      rule,
    ),
  );
  return estimatesOf((metric) => series.map((draw) => draw[metric]), bootstrap.confidence);
}

/** One row for each tool and profile, in the order given. */
export function compare(
  suite: Suite,
  inputs: readonly RunsInput[],
  options: CompareOptions = {},
): Comparison {
  const bootstrap = check(bootstrapSchema, options, 'options');
  const rule = ruleOf(suite, options.matching);
  const files = inputs.map((input, index) => {
    const runs = checkRuns(input, suite.manifest);
    return { ...runs, tool: runs.tool ?? { name: input.file ?? `tool ${index + 1}` } };
  });
  const exclusions = files.flatMap(({ tool, exclusions: own }) =>
    own.map((exclusion) => ({ ...exclusion, tool: tool.name })),
  );
  const cases = suite.manifest.cases.filter(
    ({ id }) => !exclusions.some(({ caseId }) => caseId === id),
  );
  const rows = files.flatMap((file) => {
    const profiles = groupBy(scoreRuns(suite, file, rule), ({ profile }) => profile);
    return [...profiles].map(([profile, runs]) => ({
      label: profiles.size > 1 ? `${file.tool.name} (${profile})` : file.tool.name,
      tool: file.tool,
      profile,
      evidenceKind: file.evidenceKind ?? null,
      byCase: cases.map(({ id }) => runs.filter(({ caseId }) => caseId === id)),
      series: [] as Headline[],
    }));
  });
  if (rows.length < 2 || cases.length === 0) {
    const message = 'A comparison needs two tools or profiles, and a case that all of them ran.';
    throw new BenchmarkError('nothing-to-compare', message, 'Give a runs file for each tool.');
  }
  // A case is drawn with all its repeats, which are not independent.
  for (const drawn of drawsOf(cases.length, bootstrap)) {
    for (const { byCase, series } of rows) {
      series.push(
        headlineOf(
          drawn.flatMap((index) => byCase[index] ?? []),
          rule,
        ),
      );
    }
  }
  const tools = rows.map(({ byCase, series, label, ...row }, position): ComparedTool => {
    const minusFirst = (metric: Metric): Measure[] =>
      series.map(({ [metric]: own }, round) => {
        const first = rows[0]?.series[round]?.[metric] ?? null;
        return own === null || first === null ? null : own - first;
      });
    const shared = rows.filter((other) => other.label === label).length > 1;
    return {
      label: shared ? `${label} #${position + 1}` : label,
      ...row,
      estimates: estimatesOf((metric) => series.map((draw) => draw[metric]), bootstrap.confidence),
      difference: position === 0 ? null : estimatesOf(minusFirst, bootstrap.confidence),
      aggregate: aggregateOf(byCase.flat(), rule),
      precisionRecall: curveOf(byCase.flat()),
    };
  });
  return {
    schemaVersion: 1,
    artifact: 'benchmark-comparison',
    suiteId: suite.manifest.suiteId,
    manifestSha256: suite.manifestSha256,
    scorerVersion: VERSION,
    calibration:
      suite.manifest.calibration || files.some((file) => file.evidenceKind === 'synthetic'),
    caseCount: cases.length,
    matching: rule,
    bootstrap,
    exclusions,
    tools,
  };
}
