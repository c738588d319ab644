// What release 0.1.0 wrote about the project `store`, opened by today's code through real scans.
import { copyFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { sha256, type KnownFinding, type Report, type Task } from '@bug-hunter/contracts/internal';
import { saveBaseline, scan, type ScanOptions } from '@bug-hunter/engine';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startCommand } from '../service-process.mjs';
import { emptyFolder, sample, sampleJson } from './format-samples.js';

const stored = (name: string) => sample(`release-0.1.0/${name}`);
const unzipped = (name: string) => gunzipSync(readFileSync(stored(name)));
const placesOf = ({ findings }: Report) => findings.map(({ file, lines }) => `${file}:${lines}`);

function store(files: Record<string, string> = {}) {
  const home = emptyFolder();
  const cwd = join(home, 'store');
  cpSync(stored('store'), cwd, { recursive: true });
  for (const [name, target] of Object.entries(files)) copyFileSync(stored(name), join(cwd, target));
  const env = { PATH: process.env['PATH'] };
  return { cwd, env, stateDir: join(home, 'state'), cache: false } satisfies ScanOptions;
}

it('every finding of a baseline stays baselined, and a new bug is new', async () => {
  const options = store({ 'baseline.json': 'bug-hunter.baseline.json' });
  const accepted = sampleJson('release-0.1.0/baseline.json')['findings'] as KnownFinding[];
  const { report } = await scan(options);
  const unchanged = report.findings
    .filter(({ baselineState }) => baselineState === 'unchanged')
    .map(({ ruleId, file }) => `${ruleId} ${file}`);
  expect(unchanged.sort()).toEqual(accepted.map((one) => `${one.ruleId} ${one.file}`).sort());
  expect(report.comparison).toMatchObject({ resolved: [], notRescanned: [] });

  await saveBaseline(options);
  const server = join(options.cwd, 'web/server.js');
  const route = "app.get('/rm', (req, res) => res.json(exec('rm ' + req.query.file).pid));\n";
  writeFileSync(server, readFileSync(server, 'utf8') + route);
  expect((await scan(options)).report.comparison?.counts).toMatchObject({ new: 1, resolved: 0 });
});

it('every key of a config keeps its effect', async () => {
  const options = store({ 'config.json': 'bug-hunter.config.json' });
  writeFileSync(join(options.cwd, 'web/users.seed.ts'), 'export {};\n');
  const { report, verdict } = await scan(options);
  const excluded = report.files.filter(({ reason }) => reason === 'excluded');
  expect(excluded.map(({ path }) => path)).toEqual([
    'api/templates/search.html',
    'legacy/old.js',
    'web/users.seed.ts',
    'worker/first.go',
    'worker/last.go',
  ]);
  const rules = report.findings.map(({ ruleId }) => ruleId);
  expect([rules.includes('sql-injection'), rules.includes('open-redirect')]).toEqual([true, false]);
  // Lines 6 and 7 are cleaned by the sanitizer and the guard; every other row makes a finding.
  const byRows = placesOf(report).filter((place) => /reports\.js|app\.py:62/.test(place));
  expect(byRows.sort()).toEqual([
    'api/app.py:62',
    ...[10, 4, 5, 8].map((line) => `web/reports.js:${line}`),
  ]);
  expect(verdict).toBe('clean');
  const plan = readFileSync(join(options.cwd, '.bug-hunter/adaptive-plan.json'), 'utf8');
  expect(JSON.parse(plan).budgetPolicy).toMatchObject({ maxSourceTokens: 20_000 });

  writeFileSync(join(options.cwd, 'web/long.js'), 'run();\n'.repeat(15_000));
  expect((await scan(options)).report.files).toContainEqual(
    expect.objectContaining({ path: 'web/long.js', reason: 'too-large' }),
  );
});

describe('an unfinished run', () => {
  /** The release did not read these two, and had not finished the third. */
  const LEFT = ['web/index.html', 'web/tests/quiz.js', 'worker/last.go'];

  /** Resumes it as a later version, and compares the report with that of a fresh scan. */
  async function resume(name: string, settings: Partial<ScanOptions>) {
    const options = { ...store({ 'worker.cjs': '../worker.cjs' }), chunkSize: 1 };
    const folder = join(options.stateDir, 'runs', sha256(options.cwd).slice(0, 24), name);
    mkdirSync(folder, { recursive: true });
    copyFileSync(stored(`${name}/run.json`), join(folder, 'run.json'));
    writeFileSync(join(folder, 'ledger.mdb'), unzipped(`${name}/ledger.mdb.gz`));
    const { report } = await scan({ ...options, ...settings, resume: true, toolVersion: '9.0.0' });
    expect(report).toMatchObject({ complete: true, run: { id: name, resumed: true } });

    const fresh = (await scan(store())).report;
    const ofRules = ({ findings }: Report) =>
      findings.flatMap(({ ruleId, fingerprint, trace }) => (ruleId ? { fingerprint, trace } : []));
    expect(ofRules(report)).toEqual(ofRules(fresh));
    expect(placesOf(report).filter((place) => place.includes('.go'))).toEqual([
      'worker/first.go:4',
      'worker/last.go:4',
    ]);
    return options.cwd;
  }

  it("keeps its worker's answers", async () => {
    const command = 'node ../worker.cjs {chunkFilesJson} {findingsJson}';
    const cwd = await resume('worker-run', { worker: { command } });
    const asked = readFileSync(join(cwd, '../asked.log'), 'utf8').replaceAll('\\', '/');
    expect(asked.trim().split('\n').sort()).toEqual(LEFT);
  });

  it("keeps its model's answers, also in a chunk that was half done", async () => {
    const asked: Task[] = [];
    const upheld = {
      verdict: 'upheld',
      analysis: 'Unchecked.',
      severity: 'Medium',
      confidence: 88,
    };
    const answer = (task: Task, { claims = 0 }: { claims?: number }) => {
      asked.push(task);
      const verdicts = Array.from({ length: claims }, (_, at) => ({ ...upheld, id: at + 1 }));
      return Promise.resolve({ answer: task.role === 'hunter' ? { findings: [] } : { verdicts } });
    };
    await resume('model-run', { reviewer: { backEnd: { identity: () => 'scripted', answer } } });
    expect([...new Set(asked.flatMap(({ files }) => files))].sort()).toEqual(LEFT);
    const last = asked.filter(({ files }) => files.includes('worker/last.go'));
    expect(last.map(({ role }) => role)).toEqual(['skeptic']);
  });
});

it("a service's store is served whole", async () => {
  const stateDir = emptyFolder();
  mkdirSync(join(stateDir, 'service'));
  writeFileSync(join(stateDir, 'service/scans.mdb'), unzipped('service/scans.mdb.gz'));
  const flags = ['--port', '0', '--concurrency', '0', '--state-dir', stateDir];
  const service = await startCommand(['serve', ...flags]);
  onTestFinished(async () => void (await service.stop('SIGKILL')));

  const { list, report, events } = JSON.parse(unzipped('service/served.json.gz').toString());
  const states = list.scans.map(({ status }: { status: string }) => status);
  expect(states).toEqual(['queued', 'cancelled', 'failed', 'completed']);
  expect(await service.json('/v1/scans')).toMatchObject(list);
  const path = `/v1/scans/${list.scans[3].id}`;
  expect(await service.json(`${path}/report`)).toMatchObject(report);
  expect(await (await service.send(`${path}/events`)).text()).toBe(events);
  const sarif = await service.json(`${path}/report?format=sarif`);
  expect(sarif.runs[0].results).toHaveLength(report.findings.length);
});
