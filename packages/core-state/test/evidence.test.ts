import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { findingSchema, type Claim, type TraceStep } from '@bug-hunter/contracts/internal';
import { expect, test } from 'vitest';
import { project, states } from './harness.js';
import { CODE, SINK, answer, claim, fenced } from './sample.js';

const at = { file: 'a.js', startLine: 2, startColumn: 3, endLine: 2, endColumn: 22 };
const step = (fields: Partial<TraceStep> = {}, file = 'a.js'): TraceStep => ({
  role: 'step',
  location: { ...at, file },
  code: `  ${SINK}`,
  note: 'runs it',
  ...fields,
});

test.each<[string, Partial<Claim>]>([
  ['runtimeTrigger', { runtimeTrigger: ' ' }],
  ['crossReferences', { crossReferences: [] }],
  ['stride', { stride: 'N/A' }],
  ['cwe', { cwe: 'injection' }],
])('E1: a claim without a proper %s is rejected', async (field, fields) => {
  const run = await project().start();
  const { status, rejections } = run.commitChunk(answer([claim(fields)]));
  expect(status).toBe('rejected');
  expect(rejections).toMatchObject([{ reason: 'invalid-claim', bugId: 'BUG-1', file: 'a.js' }]);
  expect(rejections[0]?.detail).toContain(field);
});

test('E2: a rejection is recorded, stores no finding, and leaves the chunk to retry', async () => {
  const { start, resume } = project();
  const first = await start();
  first.commitChunk(answer([claim(), 'junk']));
  await first.close();
  const run = await resume();
  expect(run.findings()).toEqual([]);
  expect(states(run)).toEqual(['rejected', 'rejected', 'not-reached']);
  expect(run.pendingChunks('worker')).toHaveLength(2);
  expect(run.commitChunk(answer([claim()])).status).toBe('committed');
  expect(states(run)).toEqual(['scanned', 'scanned', 'not-reached']);
  expect(run.rejections()).toMatchObject([{ chunkId: 'chunk-1', reason: 'invalid-claim' }]);
});

test('E2: with fail-file a bad claim fails its own file and costs no valid claim', async () => {
  const run = await project().start();
  const claims = [claim(), claim({ file: 'b.js' }), claim({ lines: '99' })];
  for (let attempt = 0; attempt < 2; attempt++) {
    run.commitChunk(answer(claims, { onInvalid: 'fail-file' }));
    expect(states(run)).toEqual(['rejected', 'scanned', 'not-reached']);
    expect(run.findings().map((finding) => finding.file)).toEqual(['a.js', 'b.js']);
    expect(run.pendingChunks('worker')).toHaveLength(2);
  }
});

test("E3: a claim on another chunk's file becomes a hypothesis there", async () => {
  const run = await project().start();
  expect(run.commitChunk(answer([claim({ file: 'c.js' })])).status).toBe('committed');
  expect(run.findings()).toEqual([]);
  expect(run.hypotheses('chunk-1')).toEqual([]);
  expect(run.hypotheses('chunk-2')).toMatchObject([{ file: 'c.js', lines: '2', priority: 80 }]);
});

test("E3: a claim on another chunk's file counts where the hunter was given its code", async () => {
  const run = await project().start();
  run.commitChunk({ ...answer([claim({ file: 'c.js' })]), assigned: ['a.js', 'c.js'] });
  expect(run.findings()).toMatchObject([{ file: 'c.js' }]);
  expect(run.hypotheses()).toEqual([]);
  expect(run.coverage().find(({ path }) => path === 'c.js')?.outcome).toBe('failed');
});

test('E3: a flow that ends out of scope belongs to its last step in scope', async () => {
  const run = await project().start();
  const flow = claim({ file: 'lib.js', trace: [step({}, 'c.js'), step(), step({}, 'lib.js')] });
  expect(run.chunkFor(flow)).toBe('chunk-1');
  const stray = run.commitChunk(answer([claim({ file: 'lib.js' })]));
  expect(stray.rejections).toMatchObject([{ reason: 'out-of-scope' }]);
  run.commitChunk(answer([flow]));
  expect(run.findings()).toMatchObject([{ file: 'lib.js' }]);
});

test.each<[string, Partial<Claim>]>([
  ['lines', { lines: '5' }],
  ['lines', { lines: '0' }],
  ['lines', { lines: '3-2' }],
  ['lines', { lines: 'near the top' }],
  ['evidence', { evidence: fenced('exec(command);') }],
  ['evidence', { evidence: 'It calls `exec("rm " + name)`.' }],
  ['evidence', { evidence: fenced(`${SINK}\n...\ninvented();`) }],
  ['evidence', { lines: '3' }],
  ['crossReferences.0', { crossReferences: ['ghost.js:1'] }],
  ['crossReferences.0', { crossReferences: ['../a.js'] }],
  ['crossReferences.1', { crossReferences: ['b.js', 'b.js:3-9'] }],
  ['location', { location: { ...at, file: 'b.js' } }],
  ['location', { location: { ...at, endColumn: 99 } }],
  ['trace.0', { trace: [step({ code: 'spawn(name)' })] }],
  ['trace.0', { trace: [step({ code: 'exec(', codeColumn: 1 })] }],
  ['trace.1', { trace: [step(), step({}, 'ghost.js')] }],
])('E4: false %s is rejected: %j', async (field, fields) => {
  const run = await project().start();
  const { rejections } = run.commitChunk(answer([claim(fields)]));
  expect(rejections).toMatchObject([{ reason: 'false-evidence' }]);
  expect(rejections[0]?.detail.split(':')[0]).toBe(field);
  expect(run.findings()).toEqual([]);
});

test.each<Partial<Claim>>([
  { lines: '1-4', evidence: fenced("exec(\n\t'tar '+name\n)") },
  { lines: '1-4', evidence: fenced(`${SINK}\n// ...\n}`) },
  { evidence: "`pack()` calls `exec('tar ' + name)`." },
  { evidence: fenced("…'tar ' + na…") },
  { evidence: 'Prose alone.' },
  { file: '.\\a.js', crossReferences: ['/repo/lib.js:1-2', 'b.js:1 the caller'] },
  { trace: [step({ code: 'exec(', codeColumn: 3 })] },
])('E4: true evidence is accepted and located: %j', async (fields) => {
  const run = await project({ 'a.js': `\uFEFF${CODE.replaceAll('\n', '\r\n')}` }).start();
  expect(run.commitChunk(answer([claim(fields)])).rejections).toEqual([]);
  expect(findingSchema.parse(run.findings()[0]).location).toEqual({ ...at, endColumn: 23 });
});

test('E4: evidence is checked before masking, and no secret reaches the disk', async () => {
  const secret = 'k3yMaterial'.repeat(3);
  const line = `exec('curl -u ghp_${secret} ' + name);`;
  const { start, stateDir } = project({ 'a.js': `\n${line}\n` });
  const run = await start({ settings: { key: secret } });
  run.commitChunk(answer([claim({ evidence: fenced(`other(ghp_${secret})`) })]));
  const real = claim({ evidence: fenced(line), trace: [step({ code: line })] });
  run.commitChunk(answer([real], { factCard: { facts: [line] } }));
  expect(run.findings()[0]?.trace?.[0]?.code).toBe(line.replace(secret, '*'.repeat(33)));
  await run.close();
  const stored = readdirSync(stateDir, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.mdb'))
    .map((path) => readFileSync(join(stateDir, path), 'latin1'))
    .join('');
  expect(stored).toContain('curl -u ghp_***');
  expect(stored).not.toContain('k3yMaterial');
});
