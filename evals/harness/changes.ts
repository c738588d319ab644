import { section } from './layout.js';
import type { Scanned } from './results.js';
import { describeFinding, type Finding, type Scan } from './scan.js';

function onlyIn(scan: Scan, other: Scan): Finding[] {
  const known = new Set(other.findings.map(({ fingerprint }) => fingerprint));
  return scan.findings.filter(({ fingerprint }) => !known.has(fingerprint));
}

/** A failed scan loses nothing: it is listed by `reportTrouble`. */
export function reportChanges(scanned: readonly Scanned[]): string[] {
  const changes = scanned.flatMap(({ id, scan, previous }) =>
    scan && previous ? { id, gained: onlyIn(scan, previous), lost: onlyIn(previous, scan) } : [],
  );
  if (changes.length === 0) return [];
  const [gained, lost] = (['gained', 'lost'] as const).map((way) =>
    changes.flatMap((change) => change[way].map((one) => `${change.id} ${describeFinding(one)}`)),
  ) as [string[], string[]];
  return section(`Findings since the last run (${changes.length} compared)`, [
    `${gained.length} gained, ${lost.length} lost`,
    ...gained.map((line) => `+ ${line}`),
    ...lost.map((line) => `- ${line}`),
  ]);
}

export function reportTrouble(scanned: readonly Scanned[]): string[] {
  const failed = scanned.flatMap(({ id, scan, failure }) =>
    failure === undefined ? [] : `${id}${scan ? ' (fixed commit)' : ''}: ${failure}`,
  );
  const partial = scanned.flatMap(({ id, scan }) => {
    if (!scan || (scan.complete && scan.unanalysedFiles.length === 0)) return [];
    const [first, ...rest] = scan.unanalysedFiles;
    const more = rest.length > 0 ? ` and ${rest.length} more` : '';
    return `${id}: ${first === undefined ? 'the scan is incomplete' : first + more}`;
  });
  return [...section('Failed', failed), ...section('Not analysed', partial)];
}
