import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '@bug-hunter/contracts/internal';
import { open } from 'lmdb';
import { expect, test } from 'vitest';
import { latestUnfinishedRun, listRuns, pruneRuns } from '../src/index.js';
import { isAlive, newOwner } from '../src/owner.js';
import { runFolder } from '../src/run-folder.js';
import { project, type Project } from './harness.js';
import { answer, claim } from './sample.js';

const DAY = 86_400_000;

async function storedRun(): Promise<Project & { folder: string; ledger: string }> {
  const setup = project();
  const run = await setup.start();
  run.commitChunk(answer([claim()]));
  await run.close();
  const folder = runFolder({ stateDir: setup.stateDir, root: '/repo' }, run.id);
  return { ...setup, folder, ledger: join(folder, 'ledger.mdb') };
}

test('runs are listed per root, and pruned by count and age unless they are running', async () => {
  const { start, stateDir } = project();
  const location = { stateDir, root: '/repo' };
  await start({ id: 'live', now: () => 0 });
  for (const [index, id] of ['old', 'recent', 'done'].entries()) {
    const run = await start({ id, now: () => (index + 1) * DAY });
    for (const chunk of id === 'done' ? run.chunks : []) {
      run.commitChunk(answer([], { chunkId: chunk.id }));
    }
    run.finish();
    await run.close();
  }
  expect(listRuns(location).map(({ id, status }) => `${id} ${status}`)).toEqual([
    'done finished',
    'recent unfinished',
    'old unfinished',
    'live running',
  ]);
  expect(listRuns({ stateDir, root: '/other' })).toEqual([]);
  expect(latestUnfinishedRun(location)?.id).toBe('recent');
  expect(pruneRuns({ stateDir, keep: 1, now: () => 4 * DAY })).toEqual(['old']);
  expect(pruneRuns({ stateDir, now: () => 99 * DAY })).toEqual(['done', 'recent']);
  expect(listRuns(location)).toMatchObject([{ id: 'live' }]);
});

test('bad ids, folders and answers get clear errors', async () => {
  const { start, resume, stateDir } = project();
  await expect(resume()).rejects.toMatchObject({ code: 'no-run-to-resume' });
  await expect(resume({ id: '../up' })).rejects.toMatchObject({ code: 'invalid-run-id' });
  const run = await start({ id: 'one' });
  await expect(start({ id: 'one' })).rejects.toMatchObject({ code: 'run-exists' });
  await expect(resume()).rejects.toMatchObject({ code: 'run-busy' });
  writeFileSync(join(stateDir, 'file'), '');
  const blocked = start({ stateDir: join(stateDir, 'file') });
  await expect(blocked).rejects.toMatchObject({ code: 'state-unwritable' });
  expect(() => run.commitChunk(answer([], { chunkId: 'nope' }))).toThrow('no chunk "nope"');
  expect(() => run.commitChunk(answer([], { hunter: '' }))).toThrow('hunter: must not be blank');
  await run.close();
  expect(() => run.commitChunk(answer([]))).toThrow('closed');
});

test.each<[string, (bytes: Buffer) => Buffer | string | undefined]>([
  ['deleted', () => undefined],
  ['emptied', () => ''],
  ['overwritten', () => 'not a database'.repeat(3_000)],
  ['truncated', (bytes) => bytes.subarray(0, bytes.length / 4)],
  ['zeroed after its header', (bytes) => bytes.fill(0, bytes.length / 4)],
  ['edited', (bytes) => Buffer.from(bytes.toString('latin1').replaceAll('High', 'Low '), 'latin1')],
])('a ledger that was %s is a clear error', async (_, damage) => {
  const { resume, start, ledger } = await storedRun();
  const damaged = damage(readFileSync(ledger));
  if (damaged === undefined) rmSync(ledger);
  else writeFileSync(ledger, damaged);
  await expect(resume()).rejects.toMatchObject({ code: 'ledger-damaged' });
  expect((await start()).findings()).toEqual([]);
});

test('a missing record and another version are clear errors', async () => {
  const { resume, ledger } = await storedRun();
  const change = async (key: string, value?: string): Promise<void> => {
    const db = open({ path: ledger, encoding: 'string', overlappingSync: false });
    await (value === undefined ? db.remove(key) : db.put(key, value));
    await db.close();
  };
  await change(`pin/${sha256('["a.js"]')}`);
  await expect(resume()).rejects.toThrow('records are missing');
  await change('head', `${sha256('{"version":2}').slice(0, 16)}{"version":2}`);
  await expect(resume()).rejects.toMatchObject({ code: 'ledger-version' });
});

test('a damaged label does not hide its run', async () => {
  const { resume, folder } = await storedRun();
  writeFileSync(join(folder, 'run.json'), '{');
  expect((await resume()).findings()).toHaveLength(1);
});

test("another machine's lease runs out", () => {
  const owner = { ...newOwner(0), host: 'elsewhere.invalid' };
  expect([isAlive(owner, 60_000), isAlive(owner, DAY)]).toEqual([true, false]);
});

test.runIf(process.platform === 'linux')('a later process with the same pid is no owner', () => {
  expect(isAlive(newOwner(0), 0)).toBe(true);
  expect(isAlive({ ...newOwner(0), startTicks: '1' }, 0)).toBe(false);
});
