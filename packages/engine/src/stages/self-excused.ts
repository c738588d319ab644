import type { PlacedSuppression } from '@bug-hunter/changes';
import { LineMap, type Finding, type SuppressedFinding } from '@bug-hunter/contracts/internal';
import { firstPlaces } from '../coverage.js';
import type { Sources } from './read-sources.js';
import type { BaseScan } from './scan-base.js';

interface Sides {
  base: BaseScan;
  head: Sources;
  earlierComments: readonly PlacedSuppression[];
  comments: readonly PlacedSuppression[];
  /** Whether the base had this finding, with the same inputs and silenced too. */
  wasAccepted(finding: Finding): boolean;
}

/** The High and Critical findings that are silenced only because of the change. */
export function selfExcused(
  suppressed: readonly SuppressedFinding[],
  { base, head, earlierComments, comments, wasAccepted }: Sides,
): SuppressedFinding[] {
  const known = new Set(
    earlierComments.map((one) => keyOf(one, base.sources, base.renames.get(one.file))),
  );
  return suppressed.filter(({ finding, suppression: { file, line } }) => {
    if (finding.severity !== 'High' && finding.severity !== 'Critical') return false;
    if (finding.ruleId !== undefined) return !wasAccepted(finding);
    // No reviewer read the base, so the comment and the code that it covers must be as they were.
    return comments.some(
      (one) => one.file === file && one.line === line && !known.has(keyOf(one, head)),
    );
  });
}

function keyOf(
  { file, rules, covers: { first, last } }: PlacedSuppression,
  { all }: Sources,
  laterPath: string = file,
): string {
  const lines = new LineMap(all.get(file)?.result.text ?? '');
  const code = Array.from({ length: last - first + 1 }, (_, at) => lines.line(first + at));
  return JSON.stringify([laterPath, rules, code.join('').replace(/\s/g, '')]);
}

export function refusalNotice(refused: readonly SuppressedFinding[]): string[] {
  if (refused.length === 0) return [];
  const named = firstPlaces(refused.map(({ suppression }) => suppression));
  return [
    `A change cannot suppress a High or Critical finding, so this has no effect yet: ${named}. To allow it, pass --allow-new-suppressions, or set "allowNewSuppressions" in the base commit's config, or in that of --config.`,
  ];
}
