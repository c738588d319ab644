import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openEvidenceCache } from '@bug-hunter/evidence-cache';
import { expect, test } from 'vitest';
import { ACROSS_FILES, BUG, outcomes, places } from './project.js';
import { GO, WorkerProject, claim } from './worker-project.js';

function entriesOf(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.json'),
  );
}

test("E5: a worker covers a language with no analyzer, and its duplicate joins the analyzer's", async () => {
  const same = claim({
    ...{ file: 'app.js', lines: '5', evidence: '`exec(req.query.cmd)`', ruleId: 'mine' },
    ...{ category: 'security', stride: 'Tampering', cwe: 'CWE-78' },
  });
  const project = new WorkerProject({ 'a.go': GO, 'app.js': BUG });
  project.script({ 'a.go': [{ findings: [claim()] }], 'app.js': [{ findings: [same] }] });
  const result = await project.hunt({}, { strict: true });
  expect(outcomes(result)).toEqual({ 'a.go': 'scanned', 'app.js': 'scanned' });
  const rows = result.report.findings.map(({ file, hunters, status }) => [file, hunters, status]);
  expect(rows.sort()).toEqual([
    ['a.go', ['worker'], 'needs-review'],
    ['app.js', ['analyzer', 'worker'], 'confirmed'],
  ]);
});

test("R1: a worker gets its chunk's hypotheses and the context around it", async () => {
  const undecided = BUG.replace('req.query.cmd', "require('unknown-lib').clean(req.query.cmd)");
  const project = new WorkerProject({ ...ACROSS_FILES, 'app.js': undecided });
  const hypothesesFile = join(project.home, 'leads.json');
  writeFileSync(hypothesesFile, '[{"id":"mine","file":"lib\\\\run.js"},{"file":"gone.js"}]');
  const { report } = await project.hunt({ hypothesesFile, retrieval: { maxFiles: 1 } });
  const calls = Object.fromEntries(project.calls().map((call) => [call.task.files[0], call]));
  expect(report.hypotheses).toMatchObject([{ file: 'app.js' }]);
  expect(calls['app.js']?.hypotheses).toEqual(report.hypotheses);
  expect(calls['lib/run.js']?.hypotheses).toMatchObject([{ id: 'mine' }]);
  expect(report.run.notices).toContain('1 of 2 given hypotheses name no scanned file.');
  expect(calls['web/app.js']).toMatchObject({
    files: [join(project.root, 'web/app.js')],
    hypotheses: [],
    retrievalPlan: { selected: [{ file: 'web/app.js', mandatory: true }, { file: 'lib/run.js' }] },
  });
});

test('I5: an unchanged second scan starts no worker; a change to any file does', async () => {
  const facts = { apiContracts: [], authAssumptions: [], invariants: ['xs is never empty'] };
  const project = new WorkerProject({ 'a.go': GO, 'notes.txt': 'one' });
  project.script({ 'a.go': [{ findings: [claim()], facts }] });
  const first = await project.hunt();
  expect(project.calls()).toMatchObject([{ cachedFacts: {} }]);
  expect((await project.hunt()).report.findings).toEqual(first.report.findings);
  expect(project.calls()).toEqual([]);

  await project.hunt({}, { cache: false });
  await project.hunt({}, { toolVersion: '9.0.0' });
  expect(project.calls().map(({ cachedFacts }) => cachedFacts)).toEqual([{}, {}]);
  project.write('notes.txt', 'two');
  await project.hunt();
  expect(project.calls()).toMatchObject([{ cachedFacts: facts }]);
});

test('I5: a cache and a report inside the repository do not outdate the cache', async () => {
  const project = new WorkerProject();
  const cache = { dir: 'kept', outputs: ['report.txt'] };
  await project.hunt({}, { cache });
  project.write('report.txt', 'the first report');
  await project.hunt({}, { cache });
  expect(project.calls()).toHaveLength(1);
});

test('K3: a cached answer with false evidence is passed over, and costs no retry', async () => {
  const project = new WorkerProject().script({ 'a.go': [{ findings: [claim()] }] });
  const dir = join(project.home, 'kept');
  await project.hunt({}, { cache: { dir } });
  const key = entriesOf(dir)[0]?.slice(3, -5) ?? '';
  openEvidenceCache({ directory: dir }).set(key, { findings: [claim({ lines: '90' })] });
  expect(places(await project.hunt({ maxRetries: 0 }, { cache: { dir } }))).toEqual(['a.go:4']);
  expect(project.calls()).toHaveLength(2);
});

test('K3: an answer that quotes a secret is stored masked, and still checks out', async () => {
  const line = 'var password = "correct-horse"';
  const project = new WorkerProject({ 'a.go': `${GO}${line}\n` });
  project.script({ 'a.go': [{ findings: [claim({ lines: '6', evidence: `\`${line}\`` })] }] });
  const dir = join(project.home, 'kept');
  await project.hunt({}, { cache: { dir } });
  expect(places(await project.hunt({}, { cache: { dir } }))).toEqual(['a.go:6']);
  expect(project.calls()).toHaveLength(1);
  expect(readFileSync(join(dir, entriesOf(dir)[0] ?? ''), 'utf8')).not.toContain('correct-horse');
});
