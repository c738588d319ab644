import { relative, resolve } from 'node:path';
import { RISK_TIERS, normalizePath, type TriageArtifact } from '@bug-hunter/contracts/internal';

/** How reports may spell a path of an input file: once for each folder that it may start from. */
function spellings(root: string, bases: readonly string[], written: string): string[] {
  return bases.map((base) => normalizePath(relative(root, resolve(base, normalizePath(written)))));
}

/** The paths of a triage file that `known` accepts, riskiest first. */
export function listedOrder(
  triage: TriageArtifact,
  root: string,
  known: (path: string) => boolean,
): string[] {
  const rank = (tier: string): number => RISK_TIERS.findIndex((t) => t === tier.toLowerCase());
  const domainLists = new Map(Object.entries(triage.domainFileLists ?? {}));
  // Above 200 files some tools put prose in `scanOrder`, so the other lists fill in after it.
  const written = [
    ...(triage.scanOrder ?? []),
    ...RISK_TIERS.flatMap((tier) => triage.riskMap?.[tier] ?? []),
    ...triage.domains
      .toSorted((a, b) => rank(a.tier) - rank(b.tier))
      .flatMap(({ path }) => domainLists.get(path) ?? []),
  ];
  // A triage from another checkout names a target that is not here; its paths still fit the root.
  const bases = [resolve(root, triage.target ?? '.'), root];
  return [...new Set(written.flatMap((path) => spellings(root, bases, path).find(known) ?? []))];
}
