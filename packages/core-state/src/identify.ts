import { LineMap, maskSecrets, memoized } from '@bug-hunter/contracts/internal';
import type { Claim, Finding } from '@bug-hunter/contracts/internal';
import { identityOf } from './fingerprint.js';
import { masked } from './masking.js';
import { mergeFindings } from './merge.js';

/**
 * The findings that a run would make of a rule's claims, with the same fingerprints. Nothing is
 * checked or stored, so they are for comparing, never for reporting.
 */
export function identifyClaims(
  claims: readonly Claim[],
  hunter: string,
  textOf: (path: string) => string,
): Finding[] {
  const linesOf = memoized((path: string) => new LineMap(textOf(path)));
  return mergeFindings(
    claims.flatMap(({ location, ...claim }): Finding[] => {
      if (location === undefined) return [];
      const identity = identityOf({ ...claim, location }, linesOf(claim.file));
      return [
        {
          ...masked(claim, maskSecrets),
          location,
          ...identity,
          hunters: [hunter],
          status: 'confirmed',
        },
      ];
    }),
  );
}
