import { groupBy } from '@bug-hunter/contracts/internal';
import { reportChanges, reportTrouble } from './changes.js';
import { fraction, section, table } from './layout.js';
import type { PlantedCase } from './manifest.js';
import { plantsOf, type Plant } from './plants.js';
import type { Scanned } from './results.js';
import type { Finding } from './scan.js';

const NEAR_LINES = 3;

function finds(finding: Finding, { file, line, cwe }: Plant): boolean {
  const isNear = (place: Pick<Finding, 'file' | 'line'>): boolean =>
    place.file === file && place.line > 0 && Math.abs(place.line - line) <= NEAR_LINES;
  return (finding.cwes?.includes(cwe) ?? false) && [finding, ...(finding.steps ?? [])].some(isNear);
}

export function reportPlants(cases: readonly Scanned<PlantedCase>[]): string[] {
  const plants = cases.flatMap(({ repo, language, edits, scan }) =>
    plantsOf(edits).map((plant) => {
      const isFound = scan?.findings.some((finding) => finds(finding, plant)) ?? false;
      return { ...plant, repo, language, isFound };
    }),
  );
  const share = (some: typeof plants): string =>
    fraction(some.filter(({ isFound }) => isFound).length, some.length);
  const by = (key: 'repo' | 'language' | 'cwe'): string[][] =>
    [...groupBy(plants, (plant) => plant[key])].map(([name, some]) => [name, share(some)]);
  const misses = plants.filter(({ isFound }) => !isFound);
  return [
    ...section('Planted bugs that are found', table([...by('repo'), ['all', share(plants)]])),
    ...section('By language', table(by('language'))),
    ...section('By CWE', table(by('cwe'))),
    ...section(
      'Misses',
      misses.map(({ repo, cwe, file, line }) => `${repo} ${cwe} ${file}:${line}`),
    ),
    ...reportChanges(cases),
    ...reportTrouble(cases),
  ];
}
