import { groupBy } from '@bug-hunter/contracts/internal';
import { reportChanges, reportTrouble } from './changes.js';
import { CWES_BY_CLASS } from './classes.js';
import { fraction, section, table } from './layout.js';
import type { PatchedCase } from './manifest.js';
import type { Scanned } from './results.js';
import { describeFinding, type Finding } from './scan.js';

const NEAR_LINES = 3;

export function finds(finding: Finding, item: PatchedCase): boolean {
  const isWithin = (place: Pick<Finding, 'file' | 'line'>, slack: number): boolean =>
    item.locations.some(
      ({ file, line, endLine = line }) =>
        place.file === file &&
        place.line >= Math.max(1, line - slack) &&
        place.line <= endLine + slack,
    );
  const isOfClass = CWES_BY_CLASS[item.class]?.some((cwe) => finding.cwes?.includes(`CWE-${cwe}`));
  const places = [...(finding.steps ?? []), ...(finding.otherPlaces ?? [])];
  return !!isOfClass && (isWithin(finding, NEAR_LINES) || places.some((at) => isWithin(at, 0)));
}

/** Without `list` it names no case, so that a set can be scored and stay unread. */
export function reportPatched(cases: readonly Scanned<PatchedCase>[], list: boolean): string[] {
  const scored = cases.map((item) => ({
    ...item,
    hit: item.scan?.findings.find((finding) => finds(finding, item)),
  }));
  const share = (some: typeof scored): string =>
    fraction(some.filter(({ hit }) => hit).length, some.length);
  const by = (key: 'class' | 'language'): string[][] =>
    [...groupBy(scored, (item) => item[key])].map(([name, some]) => [name, share(some)]).sort();
  const failed = cases.filter(({ failure }) => failure !== undefined).length;
  const partial = cases.filter(({ scan }) => scan?.complete === false).length;
  const totals = [
    ...section(
      'Fixes that are found',
      table([
        ...by('language'),
        ['all', share(scored)],
        ['failed scans', failed],
        ['incomplete scans', partial],
      ]),
    ),
    ...section('By class', table(by('class'))),
  ];
  if (!list) return totals;
  const hits = scored.flatMap(({ id, repo, hit }) =>
    hit ? `${id} ${repo} ${describeFinding(hit)}` : [],
  );
  const misses = scored.flatMap(({ id, repo, hit, class: name, locations: [first] }) =>
    hit ? [] : `${id} ${repo} ${name} ${first?.file}:${first?.line}`,
  );
  return [
    ...totals,
    ...section('Hits', hits),
    ...section('Misses', misses),
    ...reportChanges(cases),
    ...reportTrouble(cases),
  ];
}
