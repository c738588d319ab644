import { BASELINE_FILE, remember, type RememberedFinding } from '@bug-hunter/changes';
import type { Finding } from '@bug-hunter/contracts';
import { firstPlaces } from '../coverage.js';

export function expiredIn(findings: readonly Finding[]): RememberedFinding[] {
  return findings.filter(({ acceptance }) => acceptance?.expired).map(remember);
}

/** What the baseline file needs from its keeper: `stale` entries dropped, and expired ones decided. */
export function baselineNotices(
  stale: readonly RememberedFinding[],
  expired: readonly RememberedFinding[],
): string[] {
  return [
    stale.length > 0 &&
      `${BASELINE_FILE} accepts what is no longer found, at ${firstPlaces(stale)}. "bug-hunter baseline --prune" drops such entries, and accepts nothing.`,
    expired.length > 0 &&
      `An acceptance has expired, so its finding counts again, at ${firstPlaces(expired)}. Fix it, or renew it with "bug-hunter baseline --id".`,
  ].filter((notice) => notice !== false);
}
