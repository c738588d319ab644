import { formatUsd, type Report, type Spending } from '@bug-hunter/contracts';
import { harmlessText } from './harmless-text.js';
import { counted } from './summary.js';
import { columnsOf, type Terminal } from './terminal.js';

export function grouped(count: number): string {
  return Math.round(count).toLocaleString('en-US');
}

export function cost(usd: number | null): string {
  return usd === null ? 'unknown' : formatUsd(usd);
}

function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}

/** The first column is set to the left, and the others to the right. */
export function table(cells: readonly string[][]): string[] {
  const rows = cells.map((row) => row.map((cell) => harmlessText(cell)));
  const width = (at: number): number => Math.max(...rows.map((row) => columnsOf(row[at] ?? '')));
  return rows.map((row) =>
    row
      .map((cell, at) => {
        const padding = ' '.repeat(width(at) - columnsOf(cell));
        return at === 0 ? `  ${cell}${padding}` : `  ${padding}${cell}`;
      })
      .join(''),
  );
}

function row(name: string, spent: Spending): string[] {
  const counts = [spent.calls, spent.inputTokens, spent.cacheReadTokens, spent.outputTokens];
  return [name, ...counts.map(grouped), cost(spent.costUsd), seconds(spent.durationMs)];
}

export function usageLines({ run: { usage } }: Report, terminal: Terminal): string[] {
  if (usage === undefined) return [];
  const { total, roles, caps, confirmedBugs, perConfirmedBug: each } = usage;
  const limits = [
    ...(caps.maxCostUsd === undefined ? [] : [formatUsd(caps.maxCostUsd)]),
    ...(caps.maxTotalTokens === undefined ? [] : [`${grouped(caps.maxTotalTokens)} tokens`]),
  ];
  const perBug = each
    ? `${grouped(each.tokens)} tokens, cost ${cost(each.costUsd)}, ${seconds(each.durationMs)} (${counted(confirmedBugs, 'confirmed bug')} that only a model found)`
    : 'no confirmed bug was found by a model alone';
  const unmeasured = `${counted(total.unmeasuredCalls, 'call')} brought no usage; the worst case is counted instead`;
  return [
    terminal.paint('bold', 'Model usage'),
    ...table([
      ['', 'calls', 'tokens in', 'cached', 'tokens out', 'cost', 'time'],
      ...roles.map((spent) => row(`${spent.role} (${spent.model})`, spent)),
      row('total', total),
    ]),
    ...terminal.field('per bug', perBug),
    ...terminal.field('cap', limits.join(', ')),
    ...terminal.field('note', total.unmeasuredCalls > 0 ? unmeasured : undefined),
  ];
}
