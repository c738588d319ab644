import { groupBy, pathShape } from '@bug-hunter/contracts/internal';
import { reportTrouble } from './changes.js';
import { CWES_BY_CLASS } from './classes.js';
import { fraction, section, table } from './layout.js';
import type { RemovalCase } from './manifest.js';
import type { Scanned } from './results.js';
import type { Finding } from './scan.js';

/** A handler may start at its decorators, and a deleted line is reported at its neighbour. */
const NEAR_LINES = 3;
const CWES = new Set(CWES_BY_CLASS['authorization']?.map((number) => `CWE-${number}`));
/** The one rule that a full scan does not run. */
const OF_DIFF_SCANS = 'weakened-access';

function reports(finding: Finding, { removal, route }: RemovalCase): boolean {
  const isThere = ({ file, line }: Pick<Finding, 'file' | 'line'>): boolean =>
    (file === route.file && route.line - NEAR_LINES <= line && line <= route.endLine) ||
    (file === removal.file &&
      removal.cuts.some(
        ({ from, to }) => from[0] - NEAR_LINES <= line && line <= to[0] + NEAR_LINES,
      ));
  const namesRoute = finding.entryPoints?.some(
    ({ method, path }) =>
      (method === 'ALL' || method === route.method) &&
      pathShape(path).endsWith(pathShape(route.path)),
  );
  const isOfAccess = finding.cwes?.some((cwe) => CWES.has(cwe)) ?? false;
  return isOfAccess && (namesRoute === true || [finding, ...(finding.steps ?? [])].some(isThere));
}

/** Each scan is of a removal as a change, and holds only the findings that are new. */
export function reportRemovals(cases: readonly Scanned<RemovalCase>[]): string[] {
  const judged = cases.map((item) => {
    const hits = item.scan?.findings.filter((finding) => reports(finding, item)) ?? [];
    const rules = [...new Set(hits.map(({ ruleId }) => ruleId))];
    return { ...item, rules, inFull: rules.some((rule) => rule !== OF_DIFF_SCANS) };
  });
  const row = (name: string, some: typeof judged): string[] => [
    name,
    fraction(some.filter(({ rules }) => rules.length > 0).length, some.length),
    fraction(some.filter(({ inFull }) => inFull).length, some.length),
  ];
  const by = (key: 'repo' | 'language' | 'kind'): string[][] => [
    ['', 'by --base', 'by a full scan'],
    ...[...groupBy(judged, (item) => item[key])].map(([name, some]) => row(name, some)),
  ];
  const each = judged.map(({ id, route, rules }) => [
    id,
    [route.method, route.path].filter(Boolean).join(' '),
    rules.join(', ') || 'MISSED',
  ]);
  return [
    ...section('Removed checks that are reported', table([...by('repo'), row('all', judged)])),
    ...section('By language', table(by('language'))),
    ...section('By kind', table(by('kind'))),
    ...section('Each removal', table(each)),
    ...reportTrouble(cases),
  ];
}
