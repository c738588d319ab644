import { expect, test } from 'vitest';
import { project, states } from './harness.js';
import { CODE, answer, claim } from './sample.js';

const second = answer([], { chunkId: 'chunk-2' });

test('I1: the first readable hash stays the baseline, even for an edit of equal size', async () => {
  const { files, start } = project();
  delete files['c.js'];
  const run = await start();
  expect(run.beginChunk('chunk-2', 'worker')).toMatchObject([{ reason: 'missing' }]);
  files['c.js'] = 'one';
  expect(run.beginChunk('chunk-2', 'worker')).toEqual([]);
  files['c.js'] = 'two';
  expect(run.beginChunk('chunk-2', 'worker')).toMatchObject([{ reason: 'changed' }]);
  expect(run.commitChunk(second).status).toBe('failed');
  files['c.js'] = 'one';
  expect(run.commitChunk(second).status).toBe('committed');
  expect(states(run)[2]).toBe('scanned');
});

test("I1: the caller's pins are the baseline, not what is on disk at the start", async () => {
  const run = await project().start({ pins: [{ path: 'a.js', hash: '0'.repeat(64) }] });
  expect(run.commitChunk(answer([])).problems).toMatchObject([{ path: 'a.js' }]);
});

test.each(['a.js', 'b.js', 'c.js'])(
  'I2: an edit of %s before the commit fails it',
  async (path) => {
    const { files, start } = project();
    const run = await start();
    expect(run.beginChunk('chunk-1', 'worker')).toEqual([]);
    files[path] += '//';
    const result = run.commitChunk(
      answer([claim({ crossReferences: ['c.js:1'] })], { factCard: 1 }),
    );
    expect(result).toMatchObject({ status: 'failed', problems: [{ path, reason: 'changed' }] });
    expect([run.findings(), run.factCard('chunk-1', 'worker')]).toEqual([[], undefined]);
  },
);

test('I2: a commit that is cut short leaves nothing, and a repeated one adds nothing', async () => {
  const { start, resume } = project();
  const whole = answer([claim()], { factCard: { note: 'kept' } });
  let writes = 0;
  const first = await start({
    observer: ({ phase }) => {
      if (phase === 'inside-commit' && ++writes === 3) throw new Error('stop');
    },
  });
  expect(() => first.commitChunk(whole)).toThrow(/^stop$/);
  expect(first.findings()).toEqual([]);
  await first.close();
  const run = await resume();
  expect(states(run)).toEqual(['not-reached', 'not-reached', 'not-reached']);
  expect(run.commitChunk(whole).status).toBe('committed');
  expect(run.commitChunk(whole).status).toBe('already-committed');
  expect(run.findings()).toHaveLength(1);
  expect(run.factCard('chunk-1', 'worker')).toEqual({ note: 'kept' });
});

test('I3: a deleted file fails its chunk, which blocks fix planning', async () => {
  const { files, start } = project();
  const run = await start();
  run.commitChunk(second);
  delete files['a.js'];
  run.commitChunk(answer([]));
  expect(states(run)).toEqual(['missing', 'chunk-failed', 'scanned']);
  expect(() => run.requireComplete()).toThrow('"a.js" (missing)');
  expect(run.finish()).toBe(false);
  files['a.js'] = CODE;
  run.commitChunk(answer([]));
  run.requireComplete();
  files['c.js'] = '';
  expect(() => run.requireComplete()).toThrow('"c.js" (changed)');
});

test('I4: a resume rejects drift, and works once the bytes are back', async () => {
  const { files, start, resume } = project();
  const first = await start();
  first.commitChunk(answer([claim()]));
  await first.close();
  for (const path of ['a.js', 'c.js']) {
    files[path] = 'edited';
    await expect(resume()).rejects.toMatchObject({ code: 'source-drift' });
    await expect(resume()).rejects.toThrow(`"${path}" (changed)`);
    files[path] = CODE;
  }
  const run = await resume();
  expect([run.id, run.resumed, run.findings()]).toEqual([first.id, true, first.findings()]);
  expect(run.pendingChunks('worker').map((chunk) => chunk.id)).toEqual(['chunk-2']);
});

test('I4: a resume rejects other settings and another scope', async () => {
  const { start, resume } = project();
  await (await start({ settings: { rules: { a: 1, b: 2 } } })).close();
  await expect(resume({ settings: { rules: {} } })).rejects.toThrow('other settings: rules');
  const settings = { rules: { b: 2, a: 1 } };
  const chunks = [{ id: 'x', files: ['a.js', 'b.js', 'lib.js'] }];
  await expect(resume({ settings, chunks })).rejects.toThrow('"c.js" (left out), "lib.js" (new)');
  expect((await resume({ settings })).chunks).toHaveLength(2);
});

test('I5: evidence that rests on the snapshot ends with it; other evidence stays', async () => {
  const { start, resume } = project();
  const first = await start({ snapshotDigest: 'one' });
  first.commitChunk(answer([claim()], { hunter: 'analyzer', restsOn: 'snapshot' }));
  first.commitChunk(answer([]));
  await first.close();
  const run = await resume({ snapshotDigest: 'two' });
  expect(run.pendingChunks('analyzer')).toHaveLength(2);
  expect(run.pendingChunks('worker')).toHaveLength(1);
  run.commitChunk(answer([], { hunter: 'analyzer', restsOn: 'snapshot' }));
  expect(run.findings()).toEqual([]);
});

test('I5: evidence does not count while a file that the hunter read differs', async () => {
  const { files, start } = project();
  const run = await start();
  run.commitChunk(answer([], { restsOn: ['lib.js'] }));
  run.commitChunk(second);
  files['lib.js'] = 'edited';
  expect(run.verify()).toMatchObject([{ path: 'lib.js' }]);
  expect(states(run)).toEqual(['dependency-changed', 'dependency-changed', 'scanned']);
  expect(run.pendingChunks('worker').map((chunk) => chunk.id)).toEqual(['chunk-1']);
});

test('I6: coverage comes from the evidence of each file and hunter', async () => {
  const run = await project().start();
  run.commitChunk(
    answer([], {
      gaps: [{ file: 'a.js', reason: 'parse-error', detail: 'line 3' }],
      omitted: [{ path: 'b.js', outcome: 'not-analysed', reason: 'no-hunter' }],
    }),
  );
  run.failChunk('chunk-2', 'worker', { reason: 'timeout' });
  expect(run.coverage()).toMatchObject([
    { path: 'a.js', outcome: 'limited', reason: 'parse-error', hunters: ['worker'] },
    { path: 'b.js', outcome: 'not-analysed', reason: 'no-hunter' },
    { path: 'c.js', outcome: 'failed', reason: 'timeout' },
  ]);
  run.commitChunk(second);
  expect([run.finish(['worker', 'model']), run.finish(['worker'])]).toEqual([false, true]);
});

test('S2: the risk order survives expansion and a resume', async () => {
  const { start, resume } = project();
  const first = await start();
  expect(() => first.expand([{ id: 'more', files: ['a.js'] }])).toThrow('planned twice');
  first.expand([{ id: 'a-later-one', files: ['lib.js'] }]);
  await first.close();
  const run = await resume({ chunks: [{ id: 'x', files: ['a.js', 'b.js', 'c.js'] }] });
  const order = run.pendingChunks('worker').flatMap((chunk) => chunk.files);
  expect(order).toEqual(['b.js', 'a.js', 'c.js', 'lib.js']);
});

test.each(['__proto__', 'a\\b:1.js', 'ü 😀\n.js', `${'deep/'.repeat(600)}a.js`])(
  'an odd name is an ordinary file (%#)',
  async (path) => {
    const { start, resume } = project({ [path]: CODE });
    const first = await start({ chunks: [{ id: 'chunk-1', files: [path] }] });
    first.commitChunk(answer([claim({ file: path })]));
    await first.close();
    expect((await resume()).findings()).toMatchObject([{ file: path }]);
  },
);
