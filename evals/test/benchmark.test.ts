import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, it } from 'vitest';

const at = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const CLI = at('../../apps/cli/bin/bug-hunter.js');
const OWN = at('../../packages/benchmark/bin/bug-hunter-benchmark.js');
const MANIFEST = ['--manifest', at('../benchmark/public-manifest.json')];
const SUITE = [...MANIFEST, '--labels', at('../benchmark/private-labels.json')];
const [CAREFUL, CARELESS] = [
  at('../benchmark/careful-runs.json'),
  at('../benchmark/careless-runs.json'),
];

const cwd = mkdtempSync(join(tmpdir(), 'bug-hunter-benchmark-'));
afterAll(() => rmSync(cwd, { recursive: true, force: true }));
const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });
const read = (file: string) => JSON.parse(readFileSync(join(cwd, file), 'utf8'));

it('B2: the calibration manifest gives nothing away', () => {
  const { status, stdout } = node(CLI, 'benchmark', 'validate-public', ...SUITE);
  expect([status, JSON.parse(stdout).errors]).toEqual([0, []]);
});

it('B1: the careful runs pass the gate, with the expected figures', () => {
  expect(
    node(CLI, 'benchmark', 'score', ...SUITE, '--runs', CAREFUL, '-o', 'good.json').status,
  ).toBe(0);
  expect(node(OWN, 'gate', '--report', 'good.json').status).toBe(0);
  expect(read('good.json').aggregate).toMatchObject({
    precision: 7 / 8,
    recall: 7 / 8,
    f1: 7 / 8,
    severityWeightedRecall: 29 / 30,
    severityExactAccuracy: 5 / 7,
    meanSeverityRankError: 2 / 7,
    brierScore: expect.closeTo(0.26 / 8, 9),
    expectedCalibrationError: expect.closeTo(1.2 / 8, 9),
    repeatStability: { meanJaccard: expect.closeTo((1 / 3 + 3) / 4, 9) },
    tokensPerTruePositive: 8000,
    costPerTruePositiveUsd: expect.closeTo(0.08, 9),
    medianDurationMs: 2500,
    p95DurationMs: 4000,
    coverage: 1,
    falsePositivesPerKloc: 1 / 20,
    byCategory: { logic: { expected: 2, matched: 1, recall: 0.5 } },
    bySeverity: { Low: { recall: 0.5 }, Critical: { recall: 1 } },
  });
});

it('B1: the careless runs fail the gate, whatever verdict is stored', () => {
  expect(node(OWN, 'score', ...SUITE, '--runs', CARELESS, '-o', 'bad.json').status).toBe(1);
  const forged = { ...read('bad.json'), ok: true, gate: { ok: true, checks: [], failed: [] } };
  writeFileSync(join(cwd, 'bad.json'), JSON.stringify(forged));
  const { status, stdout } = node(CLI, 'benchmark', 'gate', '--report', 'bad.json');
  expect(status).toBe(1);
  expect(stdout).toMatch(/FAIL +minPrecision +0\.25 /);
  expect(stdout).toMatch(/FAIL +maxP95DurationMs +not measured/);
});

it('B4: a comparison of the fixture says that it is no ranking', () => {
  const { stdout } = node(OWN, 'compare', ...SUITE, '--runs', CAREFUL, '--runs', CARELESS);
  expect(stdout).toMatch(/^This is calibration data, not a ranking/);
  expect(stdout).toMatch(/\| careless +\| 0\.25 \(0\.00 to /);
});

it('names the file and the field of bad input, and writes nothing', () => {
  const runs = readFileSync(CAREFUL, 'utf8').replace(
    '"confidenceScore": 90',
    '"confidenceScore": 900',
  );
  writeFileSync(join(cwd, 'broken.json'), runs);
  const before = readdirSync(cwd);
  const { status, stderr } = node(
    OWN,
    'score',
    ...SUITE,
    '--runs',
    'broken.json',
    '-o',
    'none.json',
  );
  expect(status).toBe(2);
  expect(stderr).toMatch(
    /^error: broken.json: runs\[0\].findings\[0\].confidenceScore: .*\nhint: /,
  );
  expect(readdirSync(cwd)).toEqual(before);
});

it('imports the same findings from a real scan as JSON and as SARIF', () => {
  const project = mkdtempSync(join(cwd, 'project-'));
  const source = `require('express')().get('/', (req) => {\n  require('child_process').exec(req.query.a);\n});\n`;
  writeFileSync(join(project, 'a b.js'), source);
  for (const [repeat, format] of [
    ['1', 'json'],
    ['2', 'sarif'],
    ['2', 'sarif'],
  ] as const) {
    const { stdout } = node(CLI, 'scan', project, '--format', format);
    writeFileSync(join(cwd, 'scan'), stdout);
    const flags = ['--case', 'case-1', '--repeat', repeat, '-o', 'runs.json'];
    expect(node(OWN, 'import', 'scan', ...MANIFEST, ...flags)).toMatchObject({
      status: 0,
      stderr: '',
    });
  }
  const findings = [
    { file: 'a b.js', lines: '2', ruleId: 'command-injection', category: 'security' },
  ];
  expect(read('runs.json').runs).toMatchObject([
    { coverage: { filesDone: 1, filesTotal: 1 }, costUsd: null, findings },
    { coverage: null, findings },
  ]);
});
