import { compareText, groupBy } from '@bug-hunter/contracts/internal';
import { calibrationError } from './calibration.js';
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

function measures(findings: readonly Judged[]): string[] {
  const judged = findings.flatMap(({ real, ...rest }) =>
    real === undefined ? [] : { ...rest, real },
  );
  const share = (some: typeof judged): string =>
    fraction(some.filter(({ real }) => real).length, some.length);
  const rated = judged.flatMap(({ confidenceScore, real }) =>
    confidenceScore === undefined ? [] : { confidenceScore, real },
  );
  if (judged.length === 0) return [];
  return table([
    ['real, needing no role', share(judged.filter(({ reach }) => reach !== 'role'))],
    [
      'real, High and Critical',
      share(judged.filter(({ severity = '' }) => /High|Critical/.test(severity))),
    ],
    ['calibration error', calibrationError(rated)?.toFixed(2) ?? '-'],
  ]);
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
    ...group.map(({ fingerprint, ruleId: rule, basis, reach, file, line }) => {
      const draft = { fingerprint, rule, basis, reach, file, line, real: null, reason: '' };
      return `  ${JSON.stringify(draft)},`;
    }),
  ]);
  return [
    ...section(
      'Findings against the limit; verdicts are model-labelled',
      table([['repository', ...COLUMNS, 'limit'], ...rows, ['all', ...tally(findings)]]),
    ),
    ...breakdown('rule', findings, ({ ruleId }) => ruleId),
    ...breakdown('basis', findings, ({ basis = 'not stated' }) => basis),
    ...section('Measures, of the findings with a verdict', measures(findings)),
    ...section('Findings with no verdict', drafts),
    ...reportChanges(cases),
    ...reportTrouble(cases),
  ];
}
