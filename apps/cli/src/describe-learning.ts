import type { LearnReport, LearnTask } from '@bug-hunter/engine/internal';
import { harmlessLines } from '@bug-hunter/reporters/internal';
import { printable } from './deliver.js';
import { usageLine } from './describe-fixes.js';

const MOST_LISTED = 20;

/** The whole task, as a coding agent reads it. */
export function describeTask({ instructions, text }: LearnTask, howToAnswer: string[]): string {
  const parts = ['# Task: learn', instructions, text, '## How to answer', howToAnswer.join('\n')];
  return `${harmlessLines(parts.join('\n\n'))}\n`;
}

function listed<T>(label: string, items: readonly T[], linesOf: (item: T) => string[]): string[] {
  const rest = items.length - MOST_LISTED;
  return [
    ...items.slice(0, MOST_LISTED).flatMap(linesOf),
    ...(rest > 0 ? [`and ${rest} more ${label}`] : []),
  ];
}

/** What was refused and why, and what the accepted entries change. */
export function describeLearning(report: LearnReport): string {
  const { file, accepted, refused, before, after, gained, demoted, usage } = report;
  const findings = (label: string, some: LearnReport['gained']): string[] =>
    listed(label, some, (one) => [
      `${label.padEnd(9)}${one.file}:${one.lines}  ${one.ruleId} (${one.severity})`,
      `         - ${one.claim}`,
    ]);
  const followed = (figures: LearnReport['after']): string =>
    `${figures.followed} of ${figures.withInput}`;
  const details = [
    ...listed('refused', refused, ({ entry, why }) => [`refused  ${entry}`, `         - ${why}`]),
    ...findings('gained', gained),
    ...findings('demoted', demoted),
  ];
  return printable([
    ...(details.length > 0 ? [...details, ''] : []),
    `entry points followed  ${followed(before)} -> ${followed(after)}`,
    `gaps                   ${before.gaps} -> ${after.gaps}`,
    `findings               ${before.findings} -> ${after.findings} (${gained.length} gained, ${demoted.length} demoted)`,
    ...(usage ? [usageLine(usage)] : []),
    '',
    `${accepted.length} accepted, ${refused.length} refused. ${
      accepted.length > 0 ? `Review ${file}, and commit it.` : 'Nothing was written.'
    }`,
  ]);
}
