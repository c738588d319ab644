import { sha256, type Finding, type Report, type Severity } from '@bug-hunter/contracts/internal';
import { blindSpots } from './change-lists.js';
import { entryPointsLine } from './entry-point-words.js';
import { blindGapsOf } from './gaps.js';
import { inputCounts } from './summary.js';
import { harmlessJson, harmlessText } from './harmless-text.js';
import { otherPlacesLine } from './other-places.js';
import { clip } from './sarif-parts.js';
import { SHORTFALL_TITLES, shortfallsOf, type FileEntry } from './shortfalls.js';
import { claimLine, ruleIdOf, standingFindings } from './standing.js';

interface Issue {
  description: string;
  check_name: string;
  fingerprint: string;
  severity: 'info' | 'minor' | 'major' | 'critical' | 'blocker';
  location: { path: string; lines: { begin: number } };
}

const SEVERITIES: Readonly<Record<Severity, Issue['severity']>> = {
  Critical: 'blocker',
  High: 'critical',
  Medium: 'major',
  Low: 'minor',
};

function issueAt(
  { file, line = 1, reason }: FileEntry,
  check: string,
  severity: Issue['severity'],
  fingerprint: string = sha256(JSON.stringify([check, file, reason])),
): Issue {
  return {
    description: harmlessText(clip(reason, 1000).replace(/\r?\n/g, ' ')),
    check_name: check,
    fingerprint,
    severity,
    location: { path: file, lines: { begin: Math.max(1, line) } },
  };
}

function findingIssue(finding: Finding): Issue {
  const { location, runtimeTrigger, severity, fingerprint } = finding;
  const reason = [
    claimLine(finding),
    ...[...otherPlacesLine(finding), ...entryPointsLine(finding)].map((line) => `${line}.`),
    `Trigger: ${runtimeTrigger}`,
  ].join(' ');
  const entry = { file: location.file, line: location.startLine, reason };
  return issueAt(entry, ruleIdOf(finding), SEVERITIES[severity], fingerprint);
}

/** One issue for all causes. Its fingerprint stays, so that a merge request does not show it as new. */
function inputIssues(report: Report): Issue[] {
  const [largest] = blindGapsOf(report);
  if (largest === undefined) return [];
  const reason = `${inputCounts(report).join(' · ')}. ${largest.detail}`;
  return [issueAt({ file: '.', reason }, 'input-lost', 'info', sha256('input-lost'))];
}

/** The format has no place for a summary, so what would make an empty list a lie is an issue too. */
function scanIssues(report: Report): Issue[] {
  const titled = (title: string, entry: FileEntry): FileEntry => ({
    ...entry,
    reason: `${title}: ${entry.reason}`,
  });
  return [
    ...report.incompleteReasons.map((reason) =>
      issueAt(titled('Incomplete scan', { file: '.', reason }), 'scan-incomplete', 'major'),
    ),
    ...shortfallsOf(report)
      .filter(({ kind }) => kind === 'failed' || kind === 'not-analysed')
      .map((one) => issueAt(titled(SHORTFALL_TITLES[one.kind], one), `file-${one.kind}`, 'info')),
    ...blindSpots(report).flatMap(({ id, title, entries }) =>
      entries.map((entry) => issueAt(titled(title, entry), id, 'info')),
    ),
    ...inputIssues(report),
  ];
}

/** Unchanged findings stay in: GitLab compares with the target branch, and would call them fixed. */
export function renderGitLab(report: Report): string {
  const seen = new Map<string, number>();
  const issues = [...standingFindings(report).map(findingIssue), ...scanIssues(report)];
  return harmlessJson(
    issues.map((issue) => {
      // GitLab shows only one of the issues that share a fingerprint.
      const earlier = seen.get(issue.fingerprint) ?? 0;
      seen.set(issue.fingerprint, earlier + 1);
      return earlier === 0 ? issue : { ...issue, fingerprint: `${issue.fingerprint}#${earlier}` };
    }),
  );
}
