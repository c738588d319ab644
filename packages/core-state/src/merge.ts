import type { Finding } from '@bug-hunter/contracts';
import { bySeverity, compareText, groupBy, type Claim } from '@bug-hunter/contracts/internal';
import { distinct } from './digest.js';
import { cweOf, fingerprint, shortId } from './fingerprint.js';

/** Two overlapping ranges that differ by more lines than this are about different code. */
const MOST_UNSHARED_LINES = 10;

/** The first member gives the bug its place and identity. */
type Duplicates = [Finding, ...Finding[]];

type Placed = Claim & Pick<Finding, 'location'>;

const wording = (finding: Placed): string => finding.claim.toLowerCase().replace(/\s+/g, ' ');
const byConfidence = (a: Finding, b: Finding): number => b.confidenceScore - a.confidenceScore;

function byPosition({ location: a }: Finding, { location: b }: Finding): number {
  return (
    compareText(a.file, b.file) ||
    a.startLine - b.startLine ||
    a.startColumn - b.startColumn ||
    a.endLine - b.endLine ||
    a.endColumn - b.endColumn
  );
}

/** For two claims about one file. */
export function isSameBug(a: Placed, b: Placed): boolean {
  if (a.lines === b.lines && wording(a) === wording(b)) return true;
  const [x, y] = [a.location, b.location];
  const isOneLine = [x.endLine, y.startLine, y.endLine].every((line) => line === x.startLine);
  const areSideBySide = isOneLine && (x.endColumn <= y.startColumn || y.endColumn <= x.startColumn);
  if (areSideBySide && a.ruleId === undefined && b.ruleId === undefined) return false;
  const overlap = x.startLine <= y.endLine && y.startLine <= x.endLine;
  const unshared = Math.abs(x.startLine - y.startLine) + Math.abs(x.endLine - y.endLine);
  const sameKind = cweOf(a) && cweOf(b) ? a.cwe === b.cwe : a.category === b.category;
  return sameKind && overlap && unshared <= MOST_UNSHARED_LINES;
}

/**
 * A rule's claims are exact: only the same rule at the same place is a duplicate. Other claims are
 * compared with the first of each group alone, so that no chain of neighbours joins two bugs.
 */
function groupDuplicates(ofOneFile: readonly Finding[]): Duplicates[] {
  const ordered = distinct(ofOneFile).sort(byConfidence);
  const exact = groupBy(
    ordered.filter((finding) => finding.ruleId !== undefined),
    ({ ruleId, location: at }) =>
      [ruleId, at.startLine, at.startColumn, at.endLine, at.endColumn].join(' '),
  );
  const groups = [...exact.values()] as Duplicates[];
  for (const finding of ordered.filter((item) => item.ruleId === undefined)) {
    const group = groups.find(([first]) => isSameBug(first, finding));
    if (group) group.push(finding);
    else groups.push([finding]);
  }
  return groups;
}

const PRECEDENCE: readonly ((finding: Finding) => boolean)[] = [
  ({ ruleId, statusReason }) => ruleId !== undefined && statusReason !== undefined,
  ({ status }) => status === 'confirmed',
  ({ status }) => status === 'needs-review',
];

/**
 * A confirmed finding says only what was confirmed: its severity decides the exit code, and its
 * confidence and wording decide whether a fix is authorized. An unreviewed duplicate adds its
 * hunter and its references, and nothing else. No duplicate undoes a dispute of a rule's finding,
 * and a dismissed one takes no other with it.
 */
function combine(duplicates: Duplicates): Finding {
  const [leader, ...others] =
    PRECEDENCE.map((test) => duplicates.filter(test)).find((some) => some.length > 0) ?? [];
  const group: Duplicates = leader ? [leader, ...others] : duplicates;
  const [first] = group;
  const ranked = [...group].sort(byConfidence);
  const best = ranked[0] ?? first;
  const all = [first, ...ranked];
  const security = all.find((finding) => finding.category === 'security');
  const { severity } = group.reduce((a, b) => (bySeverity(b, a) < 0 ? b : a));
  const checked = [...new Set(all.flatMap((finding) => finding.checked ?? []))];
  const merged: Finding = {
    ...first,
    severity,
    category: (security ?? first).category,
    stride: (security ?? all.find((item) => item.stride && item.stride !== 'N/A') ?? first).stride,
    cwe: (security ?? all.find(cweOf) ?? first).cwe,
    evidence: best.evidence,
    runtimeTrigger: best.runtimeTrigger,
    confidenceScore: best.confidenceScore,
    confidenceLabel: best.confidenceLabel,
    trace: all.find((finding) => finding.trace)?.trace,
    suggestedFix: all.find((finding) => finding.suggestedFix)?.suggestedFix,
    checked: checked.length > 0 ? checked : undefined,
    crossReferences: [...new Set([...all, ...duplicates].flatMap((item) => item.crossReferences))],
    hunters: distinct(duplicates.flatMap((finding) => finding.hunters)),
  };
  // A deep copy without the fields that are undefined.
  return JSON.parse(JSON.stringify(merged)) as Finding;
}

/** A rule's finding is named after its fingerprint. A worker's id stays unless others share it. */
function assignIds(findings: readonly Finding[]): void {
  const wanted = groupBy(findings, (finding) =>
    finding.ruleId === undefined ? finding.bugId : shortId(finding.fingerprint),
  );
  const taken = new Set(wanted.keys());
  for (const [id, sharers] of wanted) {
    for (const finding of sharers) {
      const stem = `${id}-${shortId(finding.fingerprint).toUpperCase()}`;
      let unique = stem;
      for (let count = 2; taken.has(unique); count++) unique = `${stem}-${count}`;
      finding.bugId = sharers.length === 1 ? id : unique;
      taken.add(finding.bugId);
    }
  }
}

/** A function of the set of checked claims, so the order of their arrival cannot matter. */
export function mergeFindings(checked: readonly Finding[]): Finding[] {
  const findings = [...groupBy(checked, (finding) => finding.file).values()]
    .flatMap(groupDuplicates)
    .map(combine)
    .sort((a, b) => byPosition(a, b) || compareText(a.fingerprint, b.fingerprint));
  for (const [stem, twins] of groupBy(findings, (finding) => finding.fingerprint)) {
    twins.forEach((finding, ordinal) => (finding.fingerprint = fingerprint(stem, ordinal)));
  }
  assignIds(findings);
  return findings.sort(bySeverity);
}
