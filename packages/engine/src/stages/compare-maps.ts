import type { Analysis } from '@bug-hunter/analyzer';
import { WEAKENED_ACCESS } from '@bug-hunter/analyzer/internal';
import { compareAccess } from '@bug-hunter/changes';
import type { WeakenedRoute } from '@bug-hunter/changes/internal';
import { groupBy, statedAccess } from '@bug-hunter/contracts/internal';
import type { ChangedEntryPoint, Claim, EntryPointRef } from '@bug-hunter/contracts/internal';
import type { Finding } from '@bug-hunter/contracts';
import { activeRules } from '../config.js';
import { AccessClaims, cweOf, placeOfWeakening, type Weakening } from './access-claims.js';
import type { Repository } from './open-repository.js';
import type { Sources } from './read-sources.js';
import type { BaseScan } from './scan-base.js';
import { ScanSecrets } from './scan-secrets.js';
import { placeOf } from './unlisted-sources.js';

/** The files whose routes and checks a map may lack. */
function unreadIn({ all, leftOut }: Sources): Set<string> {
  const broken = [...all.values()].filter(
    ({ result: { parsed } }) =>
      parsed.status !== 'parsed' || parsed.gaps.some(({ reason }) => reason === 'parse-error'),
  );
  return new Set([...broken, ...leftOut].map(({ path }) => path));
}

function isCutShort({ gaps }: Analysis): boolean {
  return gaps.some(({ cutsMap }) => cutsMap);
}

/** With a check gone, the map must also show on one side that it did the refusing. */
function isProven({ was, now, losses: [loss], isDoubtful }: WeakenedRoute): boolean {
  return (
    !isDoubtful &&
    (loss.of !== 'check' ||
      now.access === 'public' ||
      (now.access === 'unknown' && was.access !== 'unknown'))
  );
}

/** Another check is seen to refuse the same callers. */
function isHarmless({ now, losses: [loss] }: WeakenedRoute): boolean {
  return loss.of === 'check' && now.access === 'user';
}

function byPlace(routes: readonly WeakenedRoute[]): Weakening[] {
  const groups = groupBy(routes, (route) => {
    const { file, line } = placeOfWeakening(route);
    return `${file}:${line}`;
  });
  return [...groups.values()].flatMap(([first, ...others]) => (first ? [[first, ...others]] : []));
}

const faultKey = ({ kind, method, path }: EntryPointRef, cwe: string | undefined): string =>
  JSON.stringify([kind, method, path, cwe]);

/**
 * Adds to the head's analysis what the two maps show. A finding of `added` for the same route and
 * weakness gets the cause of the weakening, so that the report shows the two as one.
 */
export function compareMaps(
  repository: Repository,
  base: BaseScan,
  { sources, analysis, added }: { sources: Sources; analysis: Analysis; added: readonly Finding[] },
): { analysis: Analysis; listed: ChangedEntryPoint[] } {
  const { config } = repository;
  const { listed, weakened } = compareAccess(base.analysis.entryPoints, analysis.entryPoints, {
    ...base,
    deleted: [...base.sources.all.keys()].filter(
      (path) => !sources.all.has(base.renames.get(path) ?? path),
    ),
    canReportOn: (path) => sources.inScope.has(path),
    unread: unreadIn(base.sources),
    isPartial: isCutShort(base.analysis) || isCutShort(analysis),
  });
  const secrets = new ScanSecrets(repository, base.sources);
  secrets.learn(base.analysis);
  for (const one of listed) one.details &&= one.details.map((text) => secrets.mask(text));
  if (!activeRules(config).some(({ id }) => id === WEAKENED_ACCESS.id)) return { analysis, listed };

  const isMeant = ({ now }: WeakenedRoute): boolean =>
    now.access === 'public' && statedAccess(now, config.access)?.access === 'public';
  const open = weakened.filter((route) => !isMeant(route) && !isHarmless(route));
  const words = new AccessClaims(sources, secrets.mask);
  const causes = new Map<string, string | undefined>();
  const own = byPlace(open.filter(isProven)).map((routes) => {
    const claim = words.claimOf(routes);
    for (const route of routes)
      for (const loss of route.losses)
        causes.set(faultKey(route.now, cweOf(route, loss)), claim.cause);
    return claim;
  });
  const places = new Set(added.map(placeOf));
  const others = analysis.claims.map((claim): Claim => {
    const [route] = places.has(placeOf(claim)) ? (claim.entryPoints ?? []) : [];
    const cause = route && causes.get(faultKey(route, claim.cwe));
    return cause === undefined ? claim : { ...claim, cause };
  });
  const undecided = byPlace(open.filter((route) => !isProven(route)));
  const hypotheses = [...analysis.hypotheses, ...undecided.map((one) => words.hypothesisOf(one))];
  return { analysis: { ...analysis, claims: [...others, ...own], hypotheses }, listed };
}
