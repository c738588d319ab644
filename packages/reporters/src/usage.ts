import { formatUsd, type Spending, type UsageReport } from '@bug-hunter/contracts/internal';
import { counted } from './summary.js';

export function grouped(count: number): string {
  return Math.round(count).toLocaleString('en-US');
}

export function cost(usd: number | null): string {
  return usd === null ? 'unknown' : formatUsd(usd);
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

function row(name: string, spent: Spending): string[] {
  const counts = [spent.calls, spent.inputTokens, spent.cacheReadTokens, spent.outputTokens];
  return [name, ...counts.map(grouped), cost(spent.costUsd), seconds(spent.durationMs)];
}

interface UsageTable {
  head: string[];
  rows: string[][];
  /** Each is a label and its text. */
  notes: [string, string][];
}

export function usageTable(usage: UsageReport): UsageTable {
  const { total, roles, caps, confirmedBugs, perConfirmedBug: each } = usage;
  const limits = [
    ...(caps.maxCostUsd === undefined ? [] : [formatUsd(caps.maxCostUsd)]),
    ...(caps.maxTotalTokens === undefined ? [] : [`${grouped(caps.maxTotalTokens)} tokens`]),
  ];
  const perBug = each
    ? `${grouped(each.tokens)} tokens, cost ${cost(each.costUsd)}, ${seconds(each.durationMs)} (${counted(confirmedBugs, 'confirmed bug')} that only a model found)`
    : 'no confirmed bug was found by a model alone';
  const unmeasured = `${counted(total.unmeasuredCalls, 'call')} brought no usage; the worst case is counted instead`;
  const notes: [string, string][] = [
    ['per bug', perBug],
    ['cap', limits.join(', ')],
    ['note', total.unmeasuredCalls > 0 ? unmeasured : ''],
  ];
  return {
    head: ['', 'calls', 'tokens in', 'cached', 'tokens out', 'cost', 'time'],
    rows: [
      ...roles.map((spent) => row(`${spent.role} (${spent.model})`, spent)),
      row('total', total),
    ],
    notes: notes.filter(([, text]) => text !== ''),
  };
}
