import type { Report } from '@bug-hunter/contracts';
import { expect, it } from 'vitest';
import { renderReport } from '../src/index.js';
import { diffReport, finding, report } from './sample-report.js';

function issuesOf(given: Report): Record<string, unknown>[] {
  return JSON.parse(renderReport(given, 'gitlab'));
}

it('gives a finding every field that GitLab needs', () => {
  expect(issuesOf(report())).toEqual([
    {
      description:
        'A query parameter reaches a shell command unquoted. Trigger: GET /export?name=a;id;',
      check_name: 'command-injection',
      fingerprint: 'v1:7c1e40ab',
      severity: 'critical',
      location: { path: 'src/archive.ts', lines: { begin: 31 } },
    },
  ]);
});

it('maps each severity, and lets no two issues collapse into one', () => {
  const findings = (['Low', 'Medium', 'High', 'Critical'] as const).map((severity) =>
    finding({ severity }),
  );
  const issues = issuesOf(report({ findings }));
  expect(issues.map(({ severity }) => severity)).toEqual(['blocker', 'critical', 'major', 'minor']);
  expect(new Set(issues.map(({ fingerprint }) => fingerprint)).size).toBe(4);
});

it('keeps unchanged findings, drops silenced ones, and lists what a change hides', () => {
  expect(issuesOf(diffReport())).toMatchObject([
    { fingerprint: 'v1:fresh' },
    { fingerprint: 'v1:old' },
    { check_name: 'newly-skipped', severity: 'info', location: { path: 'src/api.gen.ts' } },
    { check_name: 'new-suppression', location: { lines: { begin: 30 } } },
  ]);
});

it('is empty only when the scan is clean', () => {
  expect(issuesOf(report({ findings: [] }))).toEqual([]);
  const files = [{ path: 'a.js', outcome: 'failed', reason: 'changed' }] as const;
  const partial = report({
    findings: [],
    files: [...files],
    complete: false,
    incompleteReasons: ['1 file failed'],
  });
  expect(issuesOf(partial)).toMatchObject([
    { description: 'Incomplete scan: 1 file failed' },
    { description: 'Failed: changed', location: { path: 'a.js', lines: { begin: 1 } } },
  ]);
});
