import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { outcomes, places } from './project.js';
import { GO, KEY, WorkerProject, claim } from './worker-project.js';

const TWO = { 'a.go': GO, 'b.go': GO };

test.each([
  ['floods its output', { flood: true }, 'worker-output-limit', 'printed more than 4096'],
  ['floods its file', { raw: `[${' '.repeat(5000)}]` }, 'worker-output-limit', 'findings file'],
  ['exits with 2', { exit: 2 }, 'worker-failed', 'exited with 2: bad key ***'],
  ['writes nothing', { silent: true }, 'rejected', 'no findings file'],
  ['writes junk', { raw: 'I found no bugs.' }, 'rejected', 'not usable JSON'],
  ['writes an object', { raw: '{}' }, 'rejected', 'findings: must be an array'],
  ['writes bad facts', { facts: { invariants: 1 } }, 'rejected', 'facts.invariants'],
  ['gives no trigger', { findings: [claim({ runtimeTrigger: '' })] }, 'rejected', 'runtimeTrigger'],
  ['cites a missing line', { findings: [claim(), claim({ lines: '90' })] }, 'rejected', 'no 90'],
  ['invents code', { findings: [claim({ evidence: '`xs[-1] = 0`' })] }, 'rejected', 'quoted code'],
  ['leaves the scope', { findings: [claim({ file: '../x.go' })] }, 'rejected', 'not in the scope'],
])('E2: a worker that %s is retried, then fails its chunk', async (_, step, reason, detail) => {
  const project = new WorkerProject().script({ 'a.go': [step] });
  const result = await project.hunt({ maxOutputBytes: 4096 });
  expect(result.verdict).toBe('incomplete');
  expect(result.report.findings).toEqual([]);
  expect(result.report.files).toMatchObject([
    { outcome: 'failed', reason, detail: expect.stringContaining(detail) },
  ]);
  expect(project.calls().map(({ task }) => task.lastFailure?.reason)).toEqual([undefined, reason]);
  const record = readFileSync(join(project.root, '.bug-hunter/workers.json'), 'utf8');
  expect(record).toContain(detail);
  expect(record).not.toContain(KEY);
});

test('E2: a valid retry completes the chunk', async () => {
  const project = new WorkerProject().script({ 'a.go': [{ raw: '[' }, { findings: [claim()] }] });
  const result = await project.hunt();
  expect([result.verdict, ...places(result)]).toEqual(['findings', 'a.go:4']);
});

test('a worker that hangs and ignores SIGTERM is killed', async () => {
  const project = new WorkerProject().script({ 'a.go': [{ hang: true }] });
  // The timeout is moved by hand, once the worker is up.
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const reach = (name: string): Promise<void> =>
    vi.waitFor(() => expect(existsSync(join(project.home, name))).toBe(true), 60_000);
  try {
    const hunt = project.hunt({ timeoutMs: 1e8, killGraceMs: 1e8, maxRetries: 0 });
    await reach('calls');
    vi.advanceTimersByTime(1e8);
    await reach('warned');
    vi.advanceTimersByTime(1e8);
    expect(outcomes(await hunt)).toEqual({ 'a.go': 'failed worker-timeout' });
  } finally {
    vi.useRealTimers();
  }
  const pid = project.calls()[0]?.pid ?? NaN;
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
});

test("E3: a claim about another chunk's file is a hypothesis for that chunk", async () => {
  const project = new WorkerProject(TWO).script({
    'a.go': [{ findings: [claim({ file: 'b.go' })] }],
  });
  const result = await project.hunt();
  expect(result.verdict).toBe('clean');
  expect(result.report.hypotheses).toMatchObject([{ file: 'b.go', lines: '4' }]);
  expect(project.calls()[1]?.hypotheses).toMatchObject([{ file: 'b.go', lines: '4' }]);
});

test('E5: two bugs under one id get ids of their own, whoever ends first', async () => {
  const findings = (file: string, meet = 0): object[] => [{ findings: [claim({ file })], meet }];
  const project = new WorkerProject(TWO);
  const ids = async (concurrency: number): Promise<string[]> => {
    const { report } = await project.hunt({ concurrency }, { cache: false });
    return report.findings.map(({ bugId }) => bugId);
  };
  project.script({ 'a.go': findings('a.go'), 'b.go': findings('b.go') });
  const inOrder = await ids(1);
  expect(new Set(inOrder).size).toBe(2);
  project.calls();
  // The first waits for the second to start, so this ends only if both run at once.
  project.script({ 'a.go': findings('a.go', 2), 'b.go': findings('b.go') });
  expect(await ids(2)).toEqual(inOrder);
});

test.each([
  ['edits its file', { edit: 'b.go' }, 'changed'],
  ['edits its file and fails', { edit: 'b.go', exit: 1 }, 'changed'],
  ['deletes its file', { remove: true }, 'missing'],
  ['swaps its file for a link', { link: '../twin.go' }, 'escapes-root'],
])('I3, I4: a worker that %s fails, until the bytes are back', async (_, step, reason) => {
  const [first, findings] = [[{ findings: [claim()] }], [claim({ file: 'b.go' })]];
  const project = new WorkerProject(TWO).script({ 'a.go': first, 'b.go': [{ ...step, findings }] });
  writeFileSync(join(project.home, 'twin.go'), GO);
  const failed = await project.hunt();
  expect(outcomes(failed)).toEqual({ 'a.go': 'scanned', 'b.go': `failed ${reason}` });
  expect([failed.verdict, ...places(failed)]).toEqual(['incomplete', 'a.go:4']);
  expect(project.calls()).toHaveLength(2);

  project.script({ 'b.go': [{ findings }] });
  await expect(project.hunt({}, { resume: true })).rejects.toMatchObject({ code: 'source-drift' });
  expect(project.calls()).toEqual([]);

  rmSync(join(project.root, 'b.go'), { force: true });
  project.write('b.go', GO);
  const resumed = await project.hunt({}, { resume: true });
  expect([resumed.verdict, ...places(resumed)]).toEqual(['findings', 'a.go:4', 'b.go:4']);
  expect(project.calls().map(({ task }) => task.files)).toEqual([['b.go']]);
});

test('I2: a chunk that another worker edited is not dispatched, and nothing is cached', async () => {
  const project = new WorkerProject(TWO).script({ 'a.go': [{ edit: 'b.go' }] });
  expect(outcomes(await project.hunt())['b.go']).toBe('failed changed');
  expect(project.calls()).toHaveLength(1);
  project.script({}).write('b.go', GO);
  await project.hunt();
  expect(project.calls()).toHaveLength(2);
});

test('I6: a file that fail-fast left out is failed, although the analyzer read it', async () => {
  const project = new WorkerProject({ 'a.js': 'f();\n', 'b.js': 'f();\n' });
  project.script({ 'a.js': [{ exit: 1 }] });
  expect(outcomes(await project.hunt({ failFast: true, maxRetries: 0 }))).toEqual({
    'a.js': 'failed worker-failed',
    'b.js': 'failed not-reached',
  });
  await expect(project.scan({ chunkSize: 1, resume: true })).rejects.toThrow('worker');
  expect((await project.script({}).hunt({}, { resume: true })).verdict).toBe('clean');
});

test('an abort ends the worker, and a resume asks only for what is missing', async () => {
  const project = new WorkerProject(TWO).script({ 'b.go': [{ hang: true }] });
  const controller = new AbortController();
  const hunt = project.hunt({}, { signal: controller.signal });
  const log = join(project.home, 'calls');
  await vi.waitFor(() => expect(readFileSync(log, 'utf8')).toContain('chunk-2'), 60_000);
  controller.abort(new Error('stop'));
  await expect(hunt).rejects.toThrow('stop');
  const pid = project.calls()[1]?.pid ?? NaN;
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  expect((await project.script({}).hunt({}, { resume: true })).verdict).toBe('clean');
  expect(project.calls().map(({ task }) => task.files)).toEqual([['b.go']]);
});
