import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { open } from 'lmdb';
import { expect, it, onTestFinished } from 'vitest';
import { openScanQueue, type QueueOptions } from '../src/index.js';
import { readSettings } from '../src/settings.js';
import { hasPostgres, sql, startPostgres } from './postgres-server.js';

const SAMPLES = fileURLToPath(new URL('fixtures/formats', import.meta.url));
const TOO_NEW = { code: 'store-too-new', hint: 'Upgrade Bug Hunter.' };

function emptyFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'bug-hunter-formats-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function expectSampleScans(store: QueueOptions['store'], id: string): Promise<void> {
  const queue = await openScanQueue({ store });
  try {
    expect((await queue.list()).scans).toMatchObject([
      { id, status: 'completed', verdict: 'findings', request: { path: '/tmp/sample/shop' } },
      { status: 'cancelled', attempts: 0 },
    ]);
    expect((await queue.list({ status: 'cancelled' })).scans).toHaveLength(1);
    expect(await queue.counts()).toMatchObject({ completed: 1, cancelled: 1, queued: 0 });
    expect((await queue.report(id)).findings).toMatchObject([{ file: 'app.js', lines: '5' }]);
    const events = [];
    for await (const event of queue.events(id, { after: 7 })) events.push(event);
    expect(events).toMatchObject([{ stage: 'report' }, { id: 9, status: 'completed' }]);
    await queue.delete(id);
    expect((await queue.list()).scans).toMatchObject([{ status: 'cancelled' }]);
  } finally {
    await queue.close();
  }
}

it('an embedded store of version 1 opens, and a newer one is refused', async () => {
  const folder = emptyFolder();
  const path = join(folder, 'scans.mdb');
  writeFileSync(path, gunzipSync(readFileSync(join(SAMPLES, 'embedded-store.v1/scans.mdb.gz'))));
  await expectSampleScans({ folder }, '1807536f-ea45-4664-bedd-cf553f678fe7');

  const db = open({ path });
  db.putSync('version', 99);
  await db.close();
  await expect(openScanQueue({ store: { folder } })).rejects.toMatchObject(TOO_NEW);
});

it.skipIf(!hasPostgres)('a database of version 1 opens, and a newer one is refused', async () => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const database = await server.createDatabase();
  await sql(database, readFileSync(join(SAMPLES, 'postgres.v1.sql'), 'utf8'));
  await expectSampleScans({ database }, '4c808047-87cb-4c7d-8496-e0071cc109b9');

  await sql(database, 'INSERT INTO bug_hunter.migrations (version) VALUES (99)');
  await expect(openScanQueue({ store: { database } })).rejects.toMatchObject(TOO_NEW);
});

it('settings of version 1 open, and newer ones are refused', () => {
  expect(readSettings(join(SAMPLES, 'settings.v1.json'))).toMatchObject({
    allowPaths: [join(SAMPLES, 'code')],
    limits: { timeoutMs: 600_000 },
    workers: { review: { type: 'model', maxCostUsd: 2 }, todo: { type: 'command' } },
    verifications: { tests: { plan: join(SAMPLES, 'tests.json'), sandbox: true } },
  });
  const file = join(emptyFolder(), 'settings.json');
  writeFileSync(file, '{ "schemaVersion": 99 }');
  expect(() => readSettings(file)).toThrow('has schemaVersion 99');
});
