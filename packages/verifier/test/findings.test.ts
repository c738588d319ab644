import { createRequire } from 'node:module';
import { expect, it } from 'vitest';
import { applyVerification } from '../src/index.js';
import { exit, node, project, runChecks } from './project.js';

const TSC = createRequire(import.meta.url).resolve('typescript/bin/tsc');
const base = {
  severity: 'High',
  category: 'security',
  confidenceScore: 80,
  status: 'needs-review',
} as const;

it('V2: without a plan, High and Critical findings are unverified', () => {
  const severities = ['Medium', 'High', 'Critical'] as const;
  const findings = severities.map((severity) => ({ ...base, bugId: severity, severity }));
  const statuses = applyVerification(findings, undefined).map((f) => f.verification?.status);
  expect(statuses).toEqual([undefined, 'unverified', 'unverified']);
});

it('V3: real tsc disproves a false type claim, and neither a true one nor a security claim', async () => {
  const root = project({
    'good.ts': 'export const n: number = 1;',
    'bad.ts': 'export const n: number = "1";',
  });
  const findings = [
    { ...base, bugId: 'false', category: 'type-safety' as const, checkIds: ['good'] },
    { ...base, bugId: 'true', category: 'type-safety' as const, checkIds: ['bad'] },
    { ...base, bugId: 'security', checkIds: ['good'] },
  ];
  const checks = ['good', 'bad'].map((id) => ({
    id,
    kind: 'typecheck' as const,
    command: [process.execPath, TSC, '--noEmit', '--lib', 'es5', '--skipLibCheck', `${id}.ts`],
  }));
  const report = await runChecks(checks, { root, findings });
  expect(report.checks[1]?.stdout).toContain('TS2322');
  const verified = applyVerification(findings, report);
  expect(verified).toMatchObject([
    { status: 'dismissed', confidenceScore: 0, verification: { status: 'disproved' } },
    { status: 'needs-review', confidenceScore: 80, verification: { status: 'inconclusive' } },
    { status: 'needs-review', verification: { status: 'inconclusive' } },
  ]);
  expect(applyVerification(verified, report)).toEqual(verified);
});

it('V3: a green suite takes nothing from a security finding, and links work both ways', async () => {
  const findings = [{ ...base, bugId: 'A', checkIds: ['gone', 'unplanned'] }];
  const report = await runChecks(
    [
      { id: 'suite', kind: 'test', command: exit(0), findingIds: ['A'], confidenceOnPass: -80 },
      { id: 'gone', command: ['./absent'] },
    ],
    { findings },
  );
  expect(report.findingEvidence).toMatchObject([
    { findingId: 'A', passedChecks: ['suite'], unavailableChecks: ['gone', 'unplanned'] },
  ]);
  expect(applyVerification(findings, report)).toMatchObject([
    { confidenceScore: 80, verification: { status: 'inconclusive', checkIds: ['suite', 'gone'] } },
  ]);
});

it.each([
  ['JSON.parse("")', 'supported', 82],
  ['null.other', 'inconclusive', 65],
  ['JSON.parse("1")', 'inconclusive', 65],
])('V3: the reproduction %s leaves its finding %s', async (code, status, confidenceScore) => {
  const prediction = { expectedExitCodes: [1], expectedOutput: 'SyntaxError' };
  const report = await runChecks([
    { id: 'r', kind: 'reproduction', command: node(code), findingIds: ['A'], ...prediction },
  ]);
  expect(applyVerification([{ ...base, bugId: 'A' }], report)).toMatchObject([
    { confidenceScore, verification: { status } },
  ]);
});
