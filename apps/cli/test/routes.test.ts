import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { routeListSchema } from '@bug-hunter/contracts';
import { expect, it } from 'vitest';
// eslint-disable-next-line @nx/enforce-module-boundaries -- one sample serves both packages' tests
import { SHOP } from '../../../packages/engine/test/shop.js';
import { Sandbox } from './sandbox.js';

it('prints a table, and exits 0 although a route has a bug', async () => {
  const { status, stdout, stderr } = await new Sandbox(SHOP).run('routes');
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/^. public +GET +\/ping +app\.js:18$/m);
  expect(stdout).toMatch(/4 entry points\n1 public, 2 user, 1 role\n$/);
});

it('takes several values of a filter, before or after paths, and writes JSON to a file', async () => {
  const box = new Sandbox(SHOP);
  const filters = ['--access', 'User,role', '--method', 'put', '--method', 'DELETE'];
  const ending = await box.run('routes', ...filters, 'orders', '-f', 'json', '-o', '../map.json');
  expect(ending).toMatchObject({ status: 0, stdout: '' });
  const list = routeListSchema.parse(JSON.parse(readFileSync(join(box.home, 'map.json'), 'utf8')));
  expect(list.entryPoints).toMatchObject([
    { kind: 'http', method: 'PUT', path: '/orders/{id}', access: 'user' },
    { method: 'DELETE', handler: { file: 'orders/handlers.js', line: 5 }, access: 'role' },
  ]);
});

it('shows the chain and the check with --details', async () => {
  const { stdout } = await new Sandbox(SHOP).run('routes', '--access', 'role', '--details');
  expect(stdout).toMatch(/1\. signedIn {2}app\.js:6\n +2\. admin {2}app\.js:14\n/);
  expect(stdout).toMatch(/check +.*role.* app\.js:15\n/);
});

it.each([
  [['--access', 'public,admin'], 'public, user, role, unknown'],
  [['--kind', 'rest'], 'http, rpc'],
  [['--method', 'FETCH'], 'GET, HEAD'],
  [['--path', ''], 'empty'],
  [['--format', 'sarif'], 'pretty, json'],
  [['/api/orders'], '--path'],
])('exits 2 for %j', async (args, message) => {
  expect(await new Sandbox(SHOP).run('routes', ...args)).toMatchObject({
    ...{ status: 2, stdout: '' },
    stderr: expect.stringContaining(message),
  });
});

it.each([
  ['pretty', 'stdout'],
  ['json', 'stderr'],
] as const)(
  'exits 3 when most code was not read, and %s says why on %s',
  async (format, stream) => {
    const box = new Sandbox({ ...SHOP, 'main.rs': 'fn main() {}\n'.repeat(99) });
    const ending = await box.run('routes', '--format', format);
    expect(ending.status).toBe(3);
    expect(ending[stream]).toContain('Less than half of the source lines');
  },
);
