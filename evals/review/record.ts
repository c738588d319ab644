import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '@bug-hunter/contracts/internal';
import type { TokenCounter } from '@bug-hunter/sources';
import type { StudyCase } from './cases.js';
import { outcomeOf } from './outcome.js';
import type { RunRecord } from './records.js';
import type { Arm, CaseFolder } from './wrappers/case-folder.js';

export interface RecordOptions {
  model: string;
  counter: Pick<TokenCounter, 'count'>;
  /** Their verdicts are kept for the findings that are still the same. */
  earlier: readonly RunRecord[];
}

function shownIn(folder: CaseFolder, arm: Arm, { counter }: RecordOptions): RunRecord['shown'] {
  const byRole = groupBy(folder.log(arm), ({ role }) => role);
  // The Referee's tasks are answered under the Skeptic's instructions.
  if (byRole.has('referee') && !byRole.has('skeptic')) byRole.set('skeptic', []);
  const rows = [...byRole].map(([role, entries]) => {
    const texts = entries.map(({ text }) => text);
    if (['baseline', 'hunter', 'skeptic'].includes(role)) {
      texts.push(readFileSync(join(folder.path, `${role}.md`), 'utf8'));
    }
    const shown = {
      characters: texts.reduce((sum, text) => sum + text.length, 0),
      tokens: texts.reduce((sum, text) => sum + counter.count(text), 0),
      commands: entries.length,
      tasks: new Set(entries.flatMap(({ ticket }) => ticket ?? [])).size,
    };
    return [role, shown] as const;
  });
  return Object.fromEntries(rows);
}

/** Undefined when the arm has not finished. */
export function recordOf(
  folder: CaseFolder,
  item: StudyCase,
  arm: Arm,
  options: RecordOptions,
): RunRecord | undefined {
  const outcome = outcomeOf(folder, item.name, arm);
  if (!outcome) return undefined;
  const earlier = options.earlier.flatMap(({ findings }) => findings);
  const verdicts = new Map(earlier.map(({ id, verdict }) => [id, verdict]));
  return {
    ...{ schemaVersion: 1, ...item, arm, model: options.model, complete: outcome.complete },
    shown: shownIn(folder, arm, options),
    findings: outcome.findings.map((finding) => ({
      ...finding,
      verdict: verdicts.get(finding.id),
    })),
  };
}
