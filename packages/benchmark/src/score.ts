import { aggregateOf, type Aggregate } from './aggregate.js';
import { check } from './document.js';
import { badField } from './error.js';
import type { MatchRule } from './fit.js';
import { gate, type Gate, type Thresholds } from './gate.js';
import { checkRuns, type Runs, type RunsInput, type Tool } from './runs.js';
import { scoreRun, type RunScore } from './score-run.js';
import { groupBy } from './statistics.js';
import { labelFields, matchingSchema, type MatchingInput, type Suite } from './suite.js';
import { VERSION } from './version.js';

export interface ScoreOptions {
  /** Replaces these parts of the suite's rule. */
  matching?: MatchingInput;
  /** Gives the report a `generatedAt`. */
  now?: Date;
}

export interface BenchmarkReport {
  schemaVersion: 1;
  artifact: 'benchmark-report';
  ok: boolean;
  suiteId: string;
  generatedAt?: string;
  manifestSha256: string;
  scorerVersion: string;
  tool: Tool | null;
  evidenceKind: Runs['evidenceKind'] | null;
  validation: { ok: true; errors: [] };
  matching: MatchRule;
  thresholds: Thresholds;
  exclusions: Runs['exclusions'];
  /** One for each case, profile and repeat. */
  runs: RunScore[];
  aggregate: Aggregate;
  byProfile: Record<string, Aggregate>;
  gate: Gate;
}

/** The rule in force. A label that it could never match is an error, not a miss. */
export function ruleOf(suite: Suite, override: MatchingInput = {}): MatchRule {
  const { manifest, labels, labelsFile } = suite;
  const rule = check(matchingSchema, { ...manifest.matching, ...override }, 'matching');
  for (const [field, label] of labelFields(labels)) {
    if (rule.matcher === 'location' && label.lines === undefined) {
      const hint = 'Add the lines, or use the "origin" matcher.';
      badField(labelsFile, `${field}.lines`, 'is missing', hint);
    }
    if (rule.requireCwe && label.vulnerable && label.cwes.length === 0) {
      badField(labelsFile, `${field}.cwes`, 'is empty', 'Add a CWE, or turn "requireCwe" off.');
    }
  }
  return { ...rule, matchThreshold: manifest.matchThreshold };
}

export function scoreRuns(suite: Suite, { runs }: Runs, rule: MatchRule): RunScore[] {
  const labels = new Map(suite.labels.cases.map(({ id, findings }) => [id, findings]));
  const sizes = new Map(suite.manifest.cases.map(({ id, kloc }) => [id, kloc]));
  return runs.map((run) =>
    scoreRun(run, labels.get(run.caseId) ?? [], sizes.get(run.caseId) ?? null, rule),
  );
}

export function score(suite: Suite, input: RunsInput, options: ScoreOptions = {}): BenchmarkReport {
  const rule = ruleOf(suite, options.matching);
  const checked = checkRuns(input, suite.manifest);
  const runs = scoreRuns(suite, checked, rule);
  const profiles = [...groupBy(runs, ({ profile }) => profile)];
  const report: Omit<BenchmarkReport, 'ok' | 'gate'> = {
    schemaVersion: 1,
    artifact: 'benchmark-report',
    suiteId: suite.manifest.suiteId,
    generatedAt: options.now?.toISOString(),
    manifestSha256: suite.manifestSha256,
    scorerVersion: VERSION,
    tool: checked.tool ?? null,
    evidenceKind: checked.evidenceKind ?? null,
    validation: { ok: true, errors: [] },
    matching: rule,
    thresholds: suite.manifest.thresholds,
    exclusions: checked.exclusions,
    runs,
    aggregate: aggregateOf(runs, rule),
    byProfile: Object.fromEntries(profiles.map(([name, some]) => [name, aggregateOf(some, rule)])),
  };
  const verdict = gate(report, 'manifest');
  return { ...report, gate: verdict, ok: verdict.ok };
}
