import { formatUsd, type UsageReport } from '@bug-hunter/contracts/internal';
import type { FixOutcome, FixReport } from '@bug-hunter/fixer';
import { printable } from './deliver.js';

const ORDER: readonly FixOutcome['status'][] = ['fixed', 'undone', 'stopped', 'declined', 'held'];

function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? '' : 's'}`;
}

export function usageLine({ total }: UsageReport): string {
  const { calls, inputTokens, outputTokens, costUsd } = total;
  const cost = costUsd === null ? 'at an unknown price' : formatUsd(costUsd);
  return `model: ${count(calls, 'call')}, ${inputTokens + outputTokens} tokens, ${cost}`;
}

/** What became of each finding, and what the patch was checked by. */
export function describeFixes({ outcomes, checked, stopped, usage }: FixReport): string {
  const groups = ORDER.map((wanted) => outcomes.filter(({ status }) => status === wanted));
  const lines = groups
    .flat()
    .flatMap(({ status, file, lines: at, ruleId, bugId, detail }) => [
      `${status.padEnd(9)}${file}:${at}  ${ruleId ?? bugId}`,
      `         - ${detail}`,
    ]);
  lines.push(...checked.map((sentence) => `checked: ${sentence}`));
  if (stopped) lines.push(`stopped: ${stopped}`);
  if (usage) lines.push(usageLine(usage));
  return printable(lines);
}

export function nextStep({ outcomes, files }: FixReport, applied: boolean): string {
  if (outcomes.length === 0) return 'There is no finding to fix.\n';
  const fixed = outcomes.filter(({ status }) => status === 'fixed').length;
  const total = `${fixed} of ${count(outcomes.length, 'finding')}`;
  if (files.length === 0) return `${total} fixed. Your files are unchanged.\n`;
  return applied
    ? `${total} fixed. Changed ${count(files.length, 'file')}.\n`
    : `${total} fixed in the patch. To change your files, add --apply, or give the patch to "git apply" in the repository's root.\n`;
}
