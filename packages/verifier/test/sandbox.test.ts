import { once } from 'node:events';
import { chmodSync, existsSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { assertSandbox } from '../src/index.js';
import { node, project, runChecks } from './project.js';

const write = (path: string) => node('fs.writeFileSync(process.argv[1], "")', path);

it.each(['missing', 'broken'])('refuses to run when bubblewrap is %s', async (state) => {
  const root = project();
  const tools = project(state === 'broken' ? { bwrap: '#!/bin/sh\nexit 1\n' } : {});
  if (state === 'broken') chmodSync(join(tools, 'bwrap'), 0o755);
  const options = { root, sandbox: true, env: { PATH: tools } };
  await expect(runChecks([{ id: 'a', command: write('ran') }], options)).rejects.toMatchObject({
    code: 'sandbox-unavailable',
  });
  expect(existsSync(join(root, 'ran'))).toBe(false);
});

it('takes away the network, and writes outside the project', async ({ skip }) => {
  const root = project({ '.git/HEAD': '' });
  await assertSandbox({ root, env: process.env }).catch((error: Error) => skip(error.message));
  const server = createServer((socket) => socket.end()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const checks = [
    { id: 'connect', command: node(`net.connect(${port}, '127.0.0.1').resume()`) },
    { id: 'inside', command: write('result') },
    { id: 'outside', command: write(join(project(), 'result')) },
    { id: 'git', command: write('.git/result') },
    { id: 'env', command: node('assert.equal(process.env.MODE, "on")'), env: { MODE: 'on' } },
  ];

  const jailed = await runChecks(checks, { root, sandbox: true });
  expect(jailed.checks.filter(({ passed }) => passed).map(({ id }) => id)).toEqual([
    'inside',
    'env',
  ]);
  expect(jailed.checks[0]?.stderr).toContain('ECONNREFUSED');
  expect(existsSync(join(root, 'result'))).toBe(true);
  expect((await runChecks(checks, { root })).summary.passed).toBe(checks.length);
});
