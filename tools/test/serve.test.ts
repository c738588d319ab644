/* eslint-disable @nx/enforce-module-boundaries -- test helpers are no part of a package's exports */
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BIN, BUG, Sandbox, stable } from '../../apps/cli/test/sandbox.js';
import { hasPostgres, startPostgres } from '../../apps/http/test/servers.js';
import { startCommand, type Started } from '../service-process.mjs';

async function start(box: Sandbox, ...args: string[]): Promise<Started> {
  const lists = args[0] === 'serve' ? ['--allow-path', box.root] : [];
  const started = await startCommand([...args, ...lists], { env: box.env });
  onTestFinished(async () => void (await started.stop('SIGKILL')));
  return started;
}

/** Sends SIGTERM to the process that runs the scan, while a stream follows it. */
async function drain(server: Started, runner: Started, id: string): Promise<void> {
  const events = (await server.send(`/v1/scans/${id}/events`)).text();
  await expect.poll(() => runner.output.stderr, { timeout: 60_000 }).toContain('"scan-started"');
  expect(await runner.stop()).toBe(0);
  expect(await events).toContain('"status":"completed"');
}

describe('serve', () => {
  it("takes up its scans after kill -9, drains on SIGTERM, and gives the CLI's report", async () => {
    const box = new Sandbox({ 'a.js': BUG });
    const first = await start(box, 'serve', '--port', '0', '--concurrency', '0');
    const { id } = await first.json('/v1/scans', { path: box.root });
    expect(first.output.stdout).toMatch(/^Listening on http:\/\/127\.0\.0\.1:[1-9]\d*\nToken: /);
    await first.stop('SIGKILL');
    expect(first.output.stderr).not.toContain(first.token);

    box.env['BUG_HUNTER_TOKEN'] = 'chosen-by-the-operator';
    const second = await start(box, 'serve', '--port', '0');
    await drain(second, second, id);
    expect(JSON.stringify(second.output)).not.toContain(second.token);
    const log = second.output.stderr.trim().split('\n');
    expect(log.map((line) => JSON.parse(line).event)).toContain('stopped');

    const third = await start(box, 'serve', '--port', '0');
    const { status: _status, ...expected } = await box.scan();
    expect(expected.findings).toHaveLength(1);
    expect(stable(await third.json(`/v1/scans/${id}/report`))).toEqual(stable(expected));

    const { port } = new URL(third.url);
    expect(
      await box.run('serve', '--port', port, '--state-dir', join(box.home, 'b')),
    ).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(`port ${port}: the port is in use`),
    });
  });

  it('ends when it crashes in the middle of a write, and says why', async () => {
    // The exit begins while lmdb's thread waits to run a transaction on the main one.
    const crash = `
      const { open } = require(${JSON.stringify(createRequire(import.meta.url).resolve('lmdb'))});
      const { exit, stdout } = process;
      process.exit = (code) => {
        open({ path: 'other.mdb', overlappingSync: false }).childTransaction(() => {});
        setImmediate(() => {
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
          exit(code);
        });
      };
      stdout.write = () => setImmediate(() => { throw new Error('made-up crash'); });`;
    const box = new Sandbox({ 'crash.cjs': crash });
    const args = ['--require', './crash.cjs', BIN, 'serve', '--port', '0'];
    const ending = await box.node(args, (child) =>
      onTestFinished(() => void child.kill('SIGKILL')),
    );
    expect(ending.stderr).toContain('made-up crash');
    expect(ending.status).not.toBe(0);
  });

  it.skipIf(!hasPostgres)(
    "leaves a fleet's scans to a worker with no lists, which drains too",
    async () => {
      const box = new Sandbox({ 'a.js': BUG });
      const postgres = await startPostgres();
      onTestFinished(() => postgres.stop());
      const database = await postgres.createDatabase();
      const [server, worker] = await Promise.all([
        start(box, 'serve', '--port', '0', '--database', database),
        start(box, 'worker', '--database', database),
      ]);
      const { id } = await server.json('/v1/scans', { path: box.root });
      await drain(server, worker, id);
      const { findings } = await server.json(`/v1/scans/${id}/report`);
      expect(findings).toEqual((await box.scan()).findings);
      expect(await server.stop()).toBe(0);
    },
  );

  it.each([
    [['worker'], '--database'],
    [['serve', '--allow-path', 'nowhere'], 'not a folder'],
    [['worker', '--database', 'mysql://me:hunter2@127.0.0.1/a'], 'postgres://'],
  ])('exits 2 for %j', async (args, cause) => {
    const { status, stderr } = await new Sandbox().run(...args);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(cause) });
    expect(stderr).not.toContain('hunter2');
  });
});
