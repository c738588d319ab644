import { createSuite, estimate, score } from '@bug-hunter/benchmark';
import type { Aggregate, RunScore, RunsInput, Suite } from '@bug-hunter/benchmark';
import type { LabelledCase } from './manifest.js';
import type { Outcome } from './results.js';
import type { Finding } from './scan.js';

type Scorable = LabelledCase & Outcome;
export type Label = LabelledCase['labels'][number];

export interface AppScore {
  app: Scorable;
  run: RunScore;
  hits: { finding: Finding; label: Label }[];
  wrong: Finding[];
  misses: Label[];
  /** The findings that are not about security. */
  unscored: Finding[];
}

export interface LabelledScore {
  apps: AppScore[];
  aggregate: Aggregate;
  intervals: ReturnType<typeof estimate>;
}

const HEAD = { schemaVersion: 1, suiteId: 'labelled' } as const;
const MATCHING = {
  anchor: 'start',
  lineTolerance: 10,
  requireCwe: true,
  unlabelled: 'false',
} as const;

/** SARIF has no categories, and not every peer tags its rules: there a CWE is enough. */
function isSecurity({ category, cwes = [] }: Finding): boolean {
  return category === undefined ? cwes.length > 0 : category === 'security';
}

function scoredFindings({ scan }: Scorable): Finding[] {
  return scan?.findings.filter(isSecurity) ?? [];
}

function labelsById({ id, labels }: Scorable): Map<string, Label> {
  return new Map(labels.map((label, index) => [`${id}#${index}`, label]));
}

function benchmarkOf(apps: readonly Scorable[]): [Suite, RunsInput] {
  const labels = apps.map((app) => ({
    id: app.id,
    findings: [...labelsById(app)].map(([labelId, label]) => {
      const { file, start, end, cwes, vulnerable } = label;
      return { labelId, file, lines: `${start}-${end}`, cwes, vulnerable, category: label.class };
    }),
  }));
  const runs = apps.map((app) => ({
    runId: app.id,
    caseId: app.id,
    complete: app.scan?.complete ?? false,
    findings: scoredFindings(app).map(({ ruleId, file, line, cwes }) => {
      return { ruleId, file, cwes, lines: line === 0 ? undefined : String(line) };
    }),
  }));
  const manifest = { ...HEAD, matching: MATCHING, cases: apps.map(({ id }) => ({ id })) };
  return [createSuite(manifest, labels), { ...HEAD, runs }];
}

function appScore(app: Scorable, run: RunScore): AppScore {
  const [findings, labels] = [scoredFindings(app), labelsById(app)];
  return {
    app,
    run,
    hits: run.matches.flatMap(({ findingIndex, labelId }) => {
      const [finding, label] = [findings[findingIndex], labels.get(labelId)];
      return finding && label ? { finding, label } : [];
    }),
    wrong: run.falsePositiveIndexes.flatMap((index) => findings[index] ?? []),
    misses: run.missingLabelIds.flatMap((labelId) => labels.get(labelId) ?? []),
    unscored: app.scan?.findings.filter((finding) => !isSecurity(finding)) ?? [],
  };
}

/** A failed scan misses every bug of its application. */
export function scoreLabelled(apps: readonly Scorable[]): LabelledScore {
  const benchmark = benchmarkOf(apps);
  const { runs, aggregate } = score(...benchmark);
  return {
    apps: apps.flatMap((app) =>
      runs.filter(({ caseId }) => caseId === app.id).map((run) => appScore(app, run)),
    ),
    aggregate,
    intervals: estimate(...benchmark),
  };
}
