import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startCommand } from '../../tools/service-process.mjs';
import { startPostgres } from './servers.mjs';

export const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'bug-hunter-service-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
// A signal would skip the exit handlers, and leave the servers running.
// process.exit() would do for that, but it hangs while lmdb writes.
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => {
    process.emit('exit', 2);
    process.kill(process.pid, signal);
  });
}

/**
 * Calls `use` for each back end, or for the one named, with an empty store. Its `start` runs one
 * server on lmdb, or a server and a worker on PostgreSQL; they are stopped when `use` returns.
 * @param {string | undefined} only
 * @param {(setUp: {
 *   name: string,
 *   store: { folder: string } | { database: string },
 *   start(flags: string[], slots: number, serveFlags?: string[]):
 *     Promise<{ server: Started, runner: Started }>,
 * }) => Promise<void>} use
 * @typedef {import('../../tools/service-process.mjs').Started} Started
 */
export async function eachSetUp(only, use) {
  const names = ['lmdb', 'postgres'].filter((name) => name === (only ?? name));
  if (names.length === 0) throw new Error('--store takes lmdb or postgres.');
  for (const name of names) {
    const postgres = name === 'postgres' ? await startPostgres() : undefined;
    /** @type {Started[]} */
    const running = [];
    /** @param {string[]} args */
    const run = async (...args) => {
      const started = await startCommand([...args, '--drain-timeout-ms', '0']);
      running.push(started);
      return started;
    };
    try {
      const database = await postgres?.createDatabase();
      const state = mkdtempSync(join(scratch, 'state-'));
      await use({
        name,
        store: database ? { database } : { folder: join(state, 'service') },
        async start(flags, slots, serveFlags = []) {
          const serve = ['serve', '--port', '0', ...flags, ...serveFlags];
          const work = ['--concurrency', String(slots)];
          if (!database) {
            const server = await run(...serve, ...work, '--state-dir', state);
            return { server, runner: server };
          }
          const server = await run(...serve, '--database', database);
          return { server, runner: await run('worker', ...flags, ...work, '--database', database) };
        },
      });
    } finally {
      await Promise.all(running.map((one) => one.stop()));
      await postgres?.stop();
    }
  }
}
