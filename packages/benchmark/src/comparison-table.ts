import type { ComparedTool, Comparison, Estimate, Metric } from './compare.js';
import { figure, plainLines, plainText } from './plain-text.js';

const TITLES: Readonly<Record<Metric, string>> = {
  precision: 'Precision',
  recall: 'Recall',
  f1: 'F1',
  clearedRate: 'Cleared',
};

function literal(text: string): string {
  return plainText(text).replace(/[\\|<[`]/g, '\\$&');
}

function table(head: string[], body: string[][]): string[] {
  const rows = body.map((row) => row.map(literal));
  const widths = head.map((title, at) =>
    Math.max(3, title.length, ...rows.map((row) => row[at]?.length ?? 0)),
  );
  const lines = [head, widths.map((width) => '-'.repeat(width)), ...rows].map(
    (row) => `| ${row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(' | ')} |`,
  );
  return [...lines, ''];
}

function interval({ value, low, high }: Estimate): string {
  if (value === null) return figure(value);
  const range = low === null || high === null ? '' : ` (${low.toFixed(2)} to ${high.toFixed(2)})`;
  return value.toFixed(2) + range;
}

function factsOf({ label, tool, evidenceKind }: ComparedTool): string[] {
  const { version, model, runtime, configuration, costAssumptions } = tool;
  const facts = [version, model, runtime, configuration, costAssumptions, evidenceKind];
  return [label, ...facts.map((fact) => fact ?? 'not stated')];
}

/** Markdown that also reads well in a terminal. */
export function renderComparison(comparison: Comparison): string {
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
  return plainLines([
    ...(comparison.calibration ? ['This is calibration data, not a ranking of tools.', ''] : []),
    ...table(['Tool', ...titles], rows('estimates')),
    ...table(['Minus the first tool', ...titles], rows('difference')),
    ...table(['Tool', 'Median findings', 'Median ms', 'USD per bug', 'Incomplete runs'], effort),
    ...table(
      ['Tool', 'Version', 'Model', 'Runtime', 'Configuration', 'Cost assumptions', 'Evidence'],
      tools.map(factsOf),
    ),
    `- Suite: ${literal(comparison.suiteId)}, manifest SHA-256 ${comparison.manifestSha256}`,
    `- Cases: ${comparison.caseCount}. Excluded for every tool: ${literal(excluded.join('; ')) || 'none'}`,
    `- Matching: ${rule.join(', ')}`,
    `- Intervals: ${figure(bootstrap.confidence * 100)}% percentile bootstrap over cases, ${bootstrap.resamples} resamples, seed ${bootstrap.seed}`,
    `- Scorer: ${comparison.scorerVersion}`,
  ]);
}
