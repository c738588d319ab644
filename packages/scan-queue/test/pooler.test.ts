import { spawn } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { findExecutable } from '@bug-hunter/subprocess';
import { Database, openPool } from '../src/stores/postgres/database.js';
import { BUGGY, ended, open, temporaryFolder, until, withPostgres, workOptions } from './bench.js';
import { writeFiles } from './git-server.js';
import { account, freePort, hasPostgres, sql } from './postgres-server.js';

/** With PGBOUNCER set, a missing program fails the tests instead of skipping them. */
const PGBOUNCER =
  process.env['PGBOUNCER'] ??
  findExecutable('pgbouncer', { PATH: `${process.env['PATH']}:/usr/sbin` });

/** The database's URL through a PgBouncer on loopback, with its default settings otherwise. */
async function pooled(database: string, settings: string): Promise<string> {
  const url = new URL(database);
  const [cwd, port] = [temporaryFolder(), await freePort()];
  chmodSync(cwd, 0o755);
  writeFiles(cwd, {
    'users.txt': '"test" ""\n',
    'pgbouncer.ini': `[databases]
* = host=127.0.0.1 port=${url.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = trust
auth_file = users.txt
${settings}
`,
  });
  const child = spawn(PGBOUNCER!, ['pgbouncer.ini'], { ...account(), cwd, stdio: 'ignore' });
  onTestFinished(() => void child.kill('SIGKILL'));
  url.port = String(port);
  await until(() => sql(url.href, 'SELECT 1').catch(() => false));
  return url.href;
}

describe.skipIf(!hasPostgres || !PGBOUNCER)('through PgBouncer (skipped when it is absent)', () => {
  const postgres = withPostgres();

  test.each([
    'pool_mode = session',
    'pool_mode = transaction\nserver_reset_query_always = 1',
    'pool_mode = transaction\ndefault_pool_size = 1',
  ])('a scan completes, and no session is left changed: %j', async (settings) => {
    const database = await pooled(await postgres().createDatabase(), settings);
    const path = writeFiles(temporaryFolder(), { 'app.js': BUGGY });
    const queue = await open({ store: { database }, settings: { allowPaths: [path] } });
    await queue.work(workOptions());
    const { id } = (await queue.submit({ path })).scan;
    expect(await ended(queue, id)).toMatchObject({ status: 'completed', attempts: 1 });
    const own = new Database(openPool(database, 1));
    const { rows } = await own.transact('SHOW idle_in_transaction_session_timeout');
    await own.end();
    expect(rows).toEqual([{ idle_in_transaction_session_timeout: '30s' }]);
    expect(await sql(database, 'SHOW search_path')).toEqual([{ search_path: '"$user", public' }]);
  });
});
