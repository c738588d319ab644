import { describe, expect, test } from 'vitest';
import { listDescendants } from '@bug-hunter/subprocess/internal';
import { openScanQueue } from '../src/index.js';
import { BUGGY, ON_POSTGRES, ended, gitServer, open, refused, statuses } from './bench.js';
import { until, withPostgres, workOptions } from './bench.js';
import { hasPostgres, sql } from './postgres-server.js';
import { lives, workerProcess } from './worker-process.js';

const settings = { allowHosts: ['http://127.0.0.1:1'] };

describe.skipIf(!hasPostgres)(ON_POSTGRES, () => {
  const postgres = withPostgres();

  test('many may start at once on an empty database, and none on a newer one', async () => {
    const store = { database: await postgres().createDatabase() };
    await Promise.all([1, 2, 3, 4, 5].map(() => open({ store })));
    const versions = await sql(store.database, 'SELECT version FROM bug_hunter.migrations');
    expect(versions).toEqual([{ version: 1 }]);
    await sql(store.database, 'INSERT INTO bug_hunter.migrations VALUES (99)');
    await refused(openScanQueue({ store }), 'store-too-new');
  });

  test('a scan and its job are stored together or not at all', async () => {
    const database = await postgres().createDatabase();
    const queue = await open({ store: { database }, settings });
    const submit = (): Promise<unknown> => queue.submit({ url: 'http://127.0.0.1:1/a' });
    const rows = `SELECT (SELECT count(*) FROM bullmq.job) + count(*) AS n FROM bug_hunter.scans`;
    await sql(database, 'ALTER TABLE bullmq.job ADD CONSTRAINT no CHECK (false)');
    await expect(submit()).rejects.toThrow('check constraint');
    await sql(database, 'ALTER TABLE bullmq.job DROP CONSTRAINT no');
    // This one fails at the commit, after the job has been added.
    await sql(
      database,
      `CREATE TABLE none (source text UNIQUE); ALTER TABLE bug_hunter.scans ADD CONSTRAINT no
       FOREIGN KEY (source) REFERENCES none (source) INITIALLY DEFERRED`,
    );
    await expect(submit()).rejects.toThrow('foreign key');
    expect(await sql(database, rows)).toEqual([{ n: '0' }]);
  });

  test('credentials are stored encrypted, need the secret, and are erased at the end', async () => {
    const store = { database: await postgres().createDatabase() };
    const request = { url: 'http://bot:made-up@127.0.0.1:1/a' };
    const bare = await open({ store, settings, secret: undefined });
    await refused(bare.submit(request), 'invalid-request');
    const { id } = (await (await open({ store, settings })).submit(request)).scan;
    const stored = async (): Promise<string> =>
      String((await sql(store.database, 'SELECT entry FROM bug_hunter.scans'))[0]?.['entry']);
    expect(await stored()).toContain('"credentials":"v1.');
    expect(await stored()).not.toContain('made-up');
    await bare.work(workOptions());
    expect((await ended(bare, id)).error?.code).toBe('wrong-secret');
    expect(await stored()).toContain('"credentials":null');
    await refused(bare.retry(id), 'not-retryable');
  });

  test('a server, a worker and a follower outlive kill -9 of the database', async () => {
    const server = await gitServer();
    const { url } = server.add('app', { 'app.js': BUGGY });
    const store = { database: await postgres().createDatabase() };
    const queue = await open({ store, settings: { allowHosts: [server.origin] } });
    const worker = await queue.work(workOptions({ leaseMs: 5000 }));
    const { id } = (await queue.submit({ url })).scan;
    const followed = statuses(queue, id);
    await until(() => server.requests.length > 0);

    await postgres().kill();
    expect(await queue.ready()).toBe(false);
    await refused(queue.submit({ url }), 'store-unavailable');
    await refused(openScanQueue({ store }), 'store-unavailable');
    await postgres().start();
    expect((await followed).filter((one) => one !== 'running')).toEqual(['queued', 'completed']);
    await until(() => worker.active === 0);

    await postgres().kill();
    await postgres().start();
    await until(() => queue.ready());
    const next = await queue.submit({ url: `${url}-missing` });
    expect((await ended(queue, next.scan.id)).error?.code).toBe('clone-failed');
  });

  test('a worker that wakes after its scan went to another changes nothing', async () => {
    const server = await gitServer();
    const held: (() => void)[] = [];
    server.intercept = (_, response) => !!held.push(() => response.writeHead(500).end());
    const store = { database: await postgres().createDatabase() };
    const options = { store, settings: { allowHosts: [server.origin] } };
    const queue = await open(options);
    const { id } = (await queue.submit({ url: `${server.origin}/slow` })).scan;
    const stale = workerProcess(options, workOptions({ leaseMs: 600 }));
    await until(() => held.length === 1);
    const [scanProcess] = listDescendants(stale.pid);
    process.kill(stale.pid, 'SIGSTOP');
    held[0]!();
    await until(() => !lives(scanProcess!.pid));

    await queue.work(workOptions({ leaseMs: 2000 }));
    await until(() => held.length === 2);
    process.kill(stale.pid, 'SIGCONT');
    // It has dealt with its own failed scan once it takes the next one.
    await queue.submit({ url: `${server.origin}/next` });
    await until(() => held.length === 3);
    expect(await queue.get(id)).toMatchObject({ status: 'running', attempts: 2 });
  });
});
