import { once } from 'node:events';
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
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

it("names AppArmor's profile when bubblewrap fails as it does on Ubuntu", async () => {
  const said = 'bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted';
  const tools = project({ bwrap: `#!/bin/sh\necho '${said}' >&2\nexit 1\n` });
  chmodSync(join(tools, 'bwrap'), 0o755);
  await expect(assertSandbox({ root: project(), env: { PATH: tools } })).rejects.toMatchObject({
    hint: expect.stringContaining('bwrap-userns-restrict'),
  });
});

it('finds programs whose PATH leads through an emptied folder, and shows no more of it', async ({
  skip,
}) => {
  const root = project();
  await assertSandbox({ root, env: process.env }).catch((error: Error) => skip(error.message));
  const tools = project({ 'own/tool': '#!/usr/bin/env own-node\n', 'private/note': '' });
  chmodSync(join(tools, 'own/tool'), 0o755);
  symlinkSync(process.execPath, join(tools, 'own/own-node'));
  // As fnm links each shell to a version.
  symlinkSync(dirname(process.execPath), join(tools, 'shell'));
  symlinkSync(join(tools, 'private'), join(root, 'bin'));
  const PATH = [join(root, 'bin'), join(tools, 'shell'), join(tools, 'own'), process.env['PATH']];
  const checks = [
    { id: 'linked', command: ['node', '-e', '0'] },
    { id: 'by-path', command: [join(tools, 'shell/node'), '-e', '0'] },
    { id: 'inner', command: ['sh', '-c', `test "$(command -v node)" = '${process.execPath}'`] },
    { id: 'kept', command: ['tool'] },
    { id: 'hidden', command: ['test', '!', '-e', join(tools, 'private/note')] },
    { id: 'unaimed', command: ['test', '!', '-e', 'bin/note'] },
  ];
  const report = await runChecks(checks, { root, sandbox: true, env: { PATH: PATH.join(':') } });
  expect(report.checks.filter(({ passed }) => !passed)).toEqual([]);
});
