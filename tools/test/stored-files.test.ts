import { copyFileSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { adaptivePlanSchema, benchmarkHistorySchema } from '@bug-hunter/adaptive-policy';
import { gate, importScan, parseRuns, parseSuite, score } from '@bug-hunter/benchmark';
import * as contracts from '@bug-hunter/contracts/internal';
import { normalizePath, sha256 } from '@bug-hunter/contracts/internal';
import { scan, type ScanOptions } from '@bug-hunter/engine';
import * as engine from '@bug-hunter/engine/internal';
import * as fixer from '@bug-hunter/fixer';
import { hypothesesSchema, retrievalPlanSchema } from '@bug-hunter/retrieval-planner';
import { readVerificationPlan, verificationReportSchema } from '@bug-hunter/verifier';
import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { root } from '../workspace.mjs';
import { BUG, copyOf, emptyFolder, sample, sampleJson } from './format-samples.js';

const { readJsonFile } = contracts;
const NEWER = /schemaVersion.* 99, and this release reads up to \d/;
const bug = { bugId: BUG, severity: 'Critical', file: 'app.js' };
const suppression = { file: 'admin.js', line: 5, reason: 'admins have a shell anyway' };
const document = (file: string) => ({ file, content: readFileSync(file) });
const through = (schema: z.ZodType) => (file: string) => readJsonFile(file, schema);
const [manifest, labels] = ['manifest', 'labels'].map((name) =>
  sample(`benchmark-${name}.v1.json`),
) as [string, string];
const suite = (one: string, two: string) => parseSuite(document(one), document(two));

function newer(name: string, file = join(emptyFolder(), name)): string {
  writeFileSync(file, JSON.stringify({ ...sampleJson(name), schemaVersion: 99 }));
  return file;
}

type Row = [sample: string, read: (file: string) => unknown, holds: object];

const VERSIONED: Row[] = [
  [
    'report.v1.json',
    through(contracts.reportSchema),
    { findings: [{ ...bug, ruleId: 'command-injection' }], suppressed: [{ suppression }] },
  ],
  [
    'report.v1.json',
    (file) => importScan(document(file)),
    { complete: true, findings: [{ file: 'app.js', lines: '5' }] },
  ],
  [
    'triage.v1.json',
    through(contracts.triageArtifactSchema),
    { scanOrder: ['admin.js', 'app.js'] },
  ],
  [
    'index.v2.json',
    through(contracts.indexArtifactSchema),
    { files: { 'app.js': { trustBoundaries: ['external-input', 'process'] } } },
  ],
  [
    'adaptive-plan.v1.json',
    through(adaptivePlanSchema),
    { profile: 'balanced', budgetPolicy: { maxSourceTokens: 48_000, deltaHops: 2 } },
  ],
  [
    'retrieval-plan.v1.json',
    through(retrievalPlanSchema),
    { selected: [{ relativePath: 'app.js', mandatory: true }], estimatedTokens: 48 },
  ],
  [
    'coverage.v1.json',
    through(engine.coverageArtifactSchema),
    { status: 'COMPLETE', files: [{ path: 'admin.js' }, { path: 'app.js', status: 'done' }] },
  ],
  [
    'scan-report.v1.json',
    through(engine.scanReportSchema),
    { counts: { confirmed: 1 }, confirmed: [{ id: BUG }] },
  ],
  [
    'verification-plan.v1.json',
    (file) => readVerificationPlan(file),
    { checks: [{ id: 'syntax', kind: 'test', command: ['node', '--check', 'app.js'] }] },
  ],
  [
    'verification-report.v1.json',
    through(verificationReportSchema),
    { ok: true, checks: [{ id: 'syntax', exitCode: 0 }] },
  ],
  [
    'fix-report.v1.json',
    through(fixer.fixReportSchema),
    { outcomes: [{ ...bug, status: 'fixed', by: 'rule' }], files: [{ path: 'app.js' }] },
  ],
  [
    'benchmark-manifest.v1.json',
    (file) => score(suite(file, labels), parseRuns(document(sample('benchmark-runs.v1.json')))),
    { suiteId: 'sample', runs: [{ caseId: 'shop' }] },
  ],
  [
    'benchmark-labels.v1.json',
    (file) => score(suite(manifest, file), parseRuns(document(sample('benchmark-runs.v1.json')))),
    { aggregate: { precision: 1, recall: 0.5 }, runs: [{ matchedLabelIds: ['ping'] }] },
  ],
  [
    'benchmark-runs.v1.json',
    (file) => parseRuns(document(file)),
    { runs: [{ caseId: 'shop', findings: [{ file: 'app.js', lines: '5' }] }] },
  ],
  [
    'benchmark-report.v1.json',
    (file) => gate(JSON.parse(readFileSync(file, 'utf8')), file),
    { ok: false, failed: expect.arrayContaining(['minRecall']) },
  ],
  ['benchmark-report.v1.json', through(benchmarkHistorySchema), { aggregate: { recall: 0.5 } }],
];

/** Other tools write these too, with no version. So they may only gain optional fields. */
const UNVERSIONED: Row[] = [
  ['findings.v1.json', through(z.array(contracts.claimSchema)), [{ ...bug, lines: '5' }]],
  ['hypotheses.v1.json', through(hypothesesSchema), [{ id: 'H1', file: 'app.js', lines: '5' }]],
  [
    'facts.v1.json',
    through(contracts.factCardSchema),
    { apiContracts: ['GET /ping takes a host.'] },
  ],
];

it.each([...VERSIONED, ...UNVERSIONED])('%s opens', (name, read, holds) => {
  expect(read(sample(name))).toMatchObject(holds);
});

it.each(VERSIONED)('a newer %s is refused', (name, read) => {
  expect(() => read(newer(name))).toThrow(NEWER);
});

describe('the fix files', () => {
  const report = readJsonFile(sample('report.v1.json'), contracts.reportSchema);
  const verification = readJsonFile(
    sample('verification-report.v1.json'),
    verificationReportSchema,
  );
  const plan = fixer.planFixes(report, { verification });
  const timeless = (name: string) => ({ ...sampleJson(name), generatedAt: expect.any(String) });

  it('keep every field, for the programs that read them', () => {
    expect(plan).toMatchObject(timeless('fix-plan.v1.json'));
    expect(fixer.fixStrategy(plan)).toMatchObject(timeless('fix-strategy.v1.json'));
  });

  it('include a scope that still stands for the same plan, unless it is newer', async () => {
    const shop = copyOf('shop');
    const made = await fixer.fixerScope(plan, { root: shop, runId: report.run.id });
    const asSampled = (path: string) => posix.join('/tmp/sample/shop', relative(shop, path));
    const approvedFiles = made.approvedFiles.map(asSampled);
    const scope = { ...made, repositoryRoot: asSampled(made.repositoryRoot), approvedFiles };
    fixer.assertSameScope(sample('fixer-scope.v1.json'), scope);
    expect(() => fixer.assertSameScope(newer('fixer-scope.v1.json'), scope)).toThrow('different');
  });
});

describe('the files in a repository', () => {
  const KEPT = [
    ['config.v1.json', 'bug-hunter.config.json'],
    ['baseline.v1.json', 'bug-hunter.baseline.json'],
  ] as const;
  const at = (cwd: string): ScanOptions => ({ cwd, stateDir: emptyFolder(), cache: false });
  function shopWith([name, target]: readonly [string, string]): ScanOptions {
    const cwd = copyOf('shop');
    copyFileSync(sample(name), join(cwd, target));
    return at(cwd);
  }

  it('a config still narrows the scan and sets its thresholds', async () => {
    const { report, verdict } = await scan(shopWith(KEPT[0]));
    expect([verdict, report.findings]).toMatchObject(['clean', [bug]]);
    expect(report.files).toMatchObject([{ outcome: 'skipped' }, { outcome: 'scanned' }]);
    expect(report.rules.map(({ id }) => id)).not.toContain('open-redirect');
  });

  it('a baseline still knows its finding, and a comment still suppresses its own', async () => {
    const { report, verdict } = await scan(shopWith(KEPT[1]));
    expect(verdict).toBe('clean');
    expect(report.findings).toMatchObject([{ fingerprint: `v1:${BUG}f78f46688e7336365fd001bd` }]);
    expect(report.suppressed).toMatchObject([{ suppression, finding: { lines: '6' } }]);
  });

  it('a baseline with an expiry still accepts up to its last day, for its reason', async () => {
    const options = shopWith(['baseline.v2.json', 'bug-hunter.baseline.json']);
    const on = (day: string) => scan({ ...options, now: () => Date.parse(day) });
    const { report, verdict } = await on('2030-06-30');
    expect([verdict, report.findings]).toMatchObject([
      'clean',
      [{ acceptance: { reason: 'The route goes in June', expires: '2030-06-30' } }],
    ]);
    expect((await on('2030-07-01')).verdict).toBe('findings');
  });

  it.each(KEPT)('a newer %s is refused', async (name, target) => {
    const cwd = copyOf('shop');
    newer(name, join(cwd, target));
    await expect(scan(at(cwd))).rejects.toThrow(NEWER);
  });
});

it('no sample has changed since its release', () => {
  const lines = ['packages/scan-queue', 'tools']
    .map((folder) => join(root, folder, 'test/fixtures/formats'))
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((file) => `${sha256(readFileSync(file))}  ${normalizePath(relative(root, file))}`);
  const frozen = readFileSync(join(root, 'tools/test/format-samples.sha256'), 'utf8');
  expect(lines.sort()).toEqual(frozen.trimEnd().split('\n').sort());
});
