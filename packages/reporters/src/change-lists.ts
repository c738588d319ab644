import type { Report } from '@bug-hunter/contracts';
import { groupBy, type KnownFinding, type Suppression } from '@bug-hunter/contracts/internal';
import type { FileEntry } from './shortfalls.js';
import { acceptanceText } from './standing.js';
import { reasonOf } from './summary.js';

export interface ChangeList {
  id: string;
  title: string;
  entries: FileEntry[];
}

/** Such as `Compared with main (merge base 1a2b3c4d)`. It holds repository text, unescaped. */
export function comparedWith({ comparison }: Report): string | undefined {
  if (comparison === undefined) return undefined;
  const { against } = comparison;
  if (against.kind === 'baseline') return `Compared with the baseline in ${against.file}`;
  const commit = against.commit?.slice(0, 8);
  if (against.kind === 'base') return `Compared with ${against.ref} (merge base ${commit})`;
  return `Staged files, compared with ${commit ? `HEAD (${commit})` : 'an empty repository'}`;
}

export function suppressionEntry({ file, line, rules, reason }: Suppression): FileEntry {
  return { file, line, reason: `${rules.join(', ')}: ${reason}` };
}

export function earlierEntry({ file, line, severity, ruleId, claim }: KnownFinding): FileEntry {
  return { file, line, reason: `${severity}${ruleId ? ` ${ruleId}` : ''}: ${claim}` };
}

function filled(lists: ChangeList[]): ChangeList[] {
  return lists.filter(({ entries }) => entries.length > 0);
}

/** The ways in which a change can hide a bug from the scan. */
export function blindSpots({ comparison }: Report): ChangeList[] {
  if (comparison === undefined) return [];
  const skipped = comparison.newlySkipped.map((one) => ({ file: one.path, reason: reasonOf(one) }));
  const suppressions = comparison.newSuppressions.map(suppressionEntry);
  return filled([
    { id: 'newly-skipped', title: 'Newly skipped', entries: skipped },
    { id: 'new-suppression', title: 'Newly suppressed', entries: suppressions },
  ]);
}

/** One line for all the findings that are accepted on the same terms. */
function acceptedEntries({ findings }: Report): FileEntry[] {
  const accepted = findings.filter(({ baselineState }) => baselineState === 'unchanged');
  return [...groupBy(accepted, acceptanceText)].flatMap(([terms, [first, ...others]]) => {
    if (terms === undefined || first === undefined) return [];
    const more = others.length > 0 ? ` (and ${others.length} more)` : '';
    return { file: first.file, line: first.location.startLine, reason: terms + more };
  });
}

/** What a comparison and the comments show besides the findings. */
export function changeLists(report: Report): ChangeList[] {
  const entries = report.comparison?.resolved.map(earlierEntry) ?? [];
  const unused = report.unusedSuppressions?.map(suppressionEntry) ?? [];
  return filled([
    { id: 'accepted', title: 'Accepted', entries: acceptedEntries(report) },
    { id: 'resolved', title: 'Resolved', entries },
    { id: 'unused-suppression', title: 'Unused suppressions', entries: unused },
    ...blindSpots(report),
  ]);
}
