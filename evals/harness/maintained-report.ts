import { TIERS } from '@bug-hunter/analyzer/internal';
import { compareText, groupBy } from '@bug-hunter/contracts/internal';
import { reportChanges, reportTrouble } from './changes.js';
import { fraction, section, table } from './layout.js';
import type { MaintainedCase } from './manifest.js';
import type { Scanned } from './results.js';
import type { Finding } from './scan.js';
import type { Verdicts } from './verdicts.js';

type Judged = Finding & { repo: string; real: boolean | undefined };

const COLUMNS = ['findings', 'real', 'no verdict'];

/** 3, or 0.15 per 1,000 lines if that is more. */
export function findingLimit(nonTestLines: number): number {
  return Math.max(3, Math.floor((nonTestLines * 15) / 100_000));
}

function tierOf({ confidenceScore }: Finding): string {
  const tier = Object.entries(TIERS).find(([, score]) => score === confidenceScore);
  return tier?.[0] ?? `confidence ${confidenceScore ?? 'not stated'}`;
}

/** The share that is real is of the findings that have a verdict. */
function tally(findings: readonly Judged[]): (string | number)[] {
  const judged = findings.filter(({ real }) => real !== undefined);
  const real = judged.filter((finding) => finding.real).length;
  return [findings.length, fraction(real, judged.length), findings.length - judged.length];
}

function breakdown(name: string, findings: Judged[], keyOf: (one: Judged) => string): string[] {
  const rows = [...groupBy(findings, keyOf)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, group]) => [key, ...tally(group)]);
  return rows.length === 0 ? [] : section(`By ${name}`, table([[name, ...COLUMNS], ...rows]));
}

export function reportMaintained(
  cases: readonly Scanned<MaintainedCase>[],
  verdicts: Verdicts,
): string[] {
  const findings = cases.flatMap(({ repo, scan }) =>
    (scan?.findings ?? []).map((finding): Judged => {
      return { ...finding, repo, real: verdicts.get(repo)?.get(finding.fingerprint)?.real };
    }),
  );
  const rows = cases.map(({ repo, nonTestLines, scan }) => {
    const limit = findingLimit(nonTestLines);
    if (!scan) return [repo, '-', '-', '-', limit, 'failed'];
    const own = findings.filter((finding) => finding.repo === repo);
    const state = own.length > limit ? 'over' : scan.complete ? 'within' : 'incomplete';
    return [repo, ...tally(own), limit, state];
  });
  const open = groupBy(
    findings.filter(({ real }) => real === undefined),
    ({ repo }) => repo,
  );
  const drafts = [...open].flatMap(([repo, group]) => [
    repo,
    ...group.map(({ fingerprint, ruleId: rule, file, line }) => {
      return `  ${JSON.stringify({ fingerprint, rule, file, line, real: null, reason: '' })},`;
    }),
  ]);
  return [
    ...section(
      'Findings against the limit; verdicts are model-labelled',
      table([['repository', ...COLUMNS, 'limit'], ...rows, ['all', ...tally(findings)]]),
    ),
    ...breakdown('rule', findings, ({ ruleId }) => ruleId),
    ...breakdown('tier', findings, tierOf),
    ...section('Findings with no verdict', drafts),
    ...reportChanges(cases),
    ...reportTrouble(cases),
  ];
}
