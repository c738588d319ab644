import type { ComparedTool, Comparison, Estimate, Metric } from './compare.js';
import { figure } from './plain-text.js';

const TITLES: Readonly<Record<Metric, string>> = {
  precision: 'Precision',
  recall: 'Recall',
  f1: 'F1',
  clearedRate: 'Cleared',
};

/** What a comparison says in any format. Its text is not escaped. */
export interface Outline {
  warning: string | undefined;
  tables: { title: string; head: string[]; rows: string[][] }[];
  notes: string[];
}

export function interval({ value, low, high }: Estimate): string {
  if (value === null) return figure(value);
  const range = low === null || high === null ? '' : ` (${low.toFixed(2)} to ${high.toFixed(2)})`;
  return value.toFixed(2) + range;
}

function factsOf({ label, tool, evidenceKind }: ComparedTool): string[] {
  const { version, model, runtime, configuration, costAssumptions } = tool;
  const facts = [version, model, runtime, configuration, costAssumptions, evidenceKind];
  return [label, ...facts.map((fact) => fact ?? 'not stated')];
}

export function outlineOf(comparison: Comparison): Outline {
  const { tools, matching, bootstrap, exclusions } = comparison;
  const metrics: Metric[] =
    matching.unlabelled === 'false' ? ['precision', 'recall', 'f1'] : ['recall'];
  if (matching.pairedFix) metrics.push('clearedRate');
  const titles = metrics.map((metric) => TITLES[metric]);
  const rows = (key: 'estimates' | 'difference'): string[][] =>
    tools.flatMap(({ label, [key]: values }) =>
      values ? [[label, ...metrics.map((metric) => interval(values[metric]))]] : [],
    );
  const effort = tools.map(({ label, aggregate: all }) => [
    label,
    ...[
      all.medianFindings,
      all.medianDurationMs,
      all.costPerTruePositiveUsd,
      all.incompleteRuns,
    ].map(figure),
  ]);
  const rule = Object.entries(matching)
    .filter(([name]) => name !== 'matchThreshold' || matching.matcher === 'origin')
    .map(([name, value]) => `${name}=${value}`);
  const excluded = exclusions.map(({ caseId, tool, reason }) => `${caseId} (${tool}: ${reason})`);
  return {
    warning: comparison.calibration
      ? 'This is calibration data, not a ranking of tools.'
      : undefined,
    tables: [
      { title: 'Detection', head: ['Tool', ...titles], rows: rows('estimates') },
      { title: 'Differences', head: ['Minus the first tool', ...titles], rows: rows('difference') },
      {
        title: 'Effort',
        head: ['Tool', 'Median findings', 'Median ms', 'USD per bug', 'Incomplete runs'],
        rows: effort,
      },
      {
        title: 'Tools',
        head: [
          'Tool',
          'Version',
          'Model',
          'Runtime',
          'Configuration',
          'Cost assumptions',
          'Evidence',
        ],
        rows: tools.map(factsOf),
      },
    ],
    notes: [
      `Suite: ${comparison.suiteId}, manifest SHA-256 ${comparison.manifestSha256}`,
      `Cases: ${comparison.caseCount}. Excluded for every tool: ${excluded.join('; ') || 'none'}`,
      `Matching: ${rule.join(', ')}`,
      `Intervals: ${figure(bootstrap.confidence * 100)}% percentile bootstrap over cases, ${bootstrap.resamples} resamples, seed ${bootstrap.seed}`,
      `Scorer: ${comparison.scorerVersion}`,
    ],
  };
}
