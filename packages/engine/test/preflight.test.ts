import { join } from 'node:path';
import { expect, it } from 'vitest';
import { preflight, type Preflight } from '../src/index.js';
import { Project } from './project.js';

function statuses({ checks }: Preflight): Record<string, string> {
  return Object.fromEntries(checks.map(({ name, status }) => [name, status]));
}

it('G1: preflight passes where a scan works', async () => {
  const { root, home } = new Project({});
  const result = await preflight({
    cwd: root,
    env: { PATH: process.env['PATH'], HOME: home, LOCALAPPDATA: home },
  });
  expect(
    result.checks.filter(({ name, status }) => name !== 'sandbox' && status !== 'pass'),
  ).toEqual([]);
  expect(result.ok).toBe(true);
});

it('G1: preflight fails each check whose need is not met', async () => {
  const { root } = new Project({ file: '' });
  const blocked = join(root, 'file', 'below');
  const options = { cwd: root, env: { PATH: root }, stateDir: blocked, evidenceCache: blocked };
  const result = await preflight({ ...options, nodeVersion: '18.20.0' });
  expect(result.ok).toBe(false);
  expect(statuses(result)).toEqual({
    node: 'fail',
    git: 'fail',
    ledger: 'pass',
    tokenizer: 'pass',
    parser: 'pass',
    'state folder': 'fail',
    'cache folder': 'fail',
    sandbox: 'warn',
  });
  expect(statuses(await preflight({ ...options, sandbox: true }))['sandbox']).toBe('fail');
});
