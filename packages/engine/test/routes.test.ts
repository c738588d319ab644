import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { entryPointsOf, routeListSchema } from '@bug-hunter/contracts';
import type { EntryPointFilter } from '@bug-hunter/contracts/internal';
import { expect, it } from 'vitest';
import { routes } from '../src/index.js';
import { Project } from './project.js';
import { SHOP } from './shop.js';

it("lists a scan's entry points, and leaves no run and no artifact", async () => {
  const project = new Project(SHOP);
  const { artifact } = await routes(project.options);
  expect(readdirSync(project.root).sort()).toEqual(['app.js', 'orders', 'package.json']);
  expect(existsSync(join(project.home, 'state'))).toBe(false);
  expect(routeListSchema.parse(artifact)).toMatchObject({ complete: true, total: 4 });
  expect(artifact.entryPoints).toEqual(entryPointsOf((await project.scan()).report));
});

it('reads the whole repository for the handlers in a path', async () => {
  const { artifact } = await routes({ ...new Project(SHOP).options, paths: ['orders'] });
  expect(artifact.entryPoints.map(({ access }) => access)).toEqual(['user', 'user', 'role']);
});

it.each<[EntryPointFilter, string]>([
  [{ access: ['public', 'role'] }, 'DELETE GET'],
  [{ access: [] }, 'ALL GET PUT DELETE GET'],
  [{ method: ['PUT'] }, 'ALL PUT'],
  [{ method: ['ALL'] }, 'ALL'],
  [{ kind: ['job'] }, ''],
  [{ path: ['ORDERS', '/pi'], access: ['user'] }, 'GET PUT'],
  [{ path: ['/orders/:id'] }, 'GET PUT DELETE'],
  [{ path: ['/orders/<int:id>'] }, 'GET PUT DELETE'],
  [{ path: ['/p*g'] }, 'GET'],
  [{ path: ['g*/p'] }, ''],
])('filters by %j', async (filter, methods) => {
  const app = `${SHOP['app.js']}app.all('/any', (req, res) => res.end());\n`;
  const { artifact } = await routes({ ...new Project({ ...SHOP, 'app.js': app }).options, filter });
  expect(artifact.entryPoints.map(({ method }) => method).join(' ')).toBe(methods);
  expect(artifact.total).toBe(5);
});

it('says that a list of the public entry points may lack some', async () => {
  const loose = "require('express').Router().get('/a', (req, res) => res.end());\n";
  const { options } = new Project({ ...SHOP, 'loose.js': loose });
  const noticesOf = async (filter: EntryPointFilter) =>
    (await routes({ ...options, filter })).notices;
  expect(await noticesOf({ access: ['public'] })).toEqual([
    expect.stringContaining('nothing was seen to mount'),
    'The access of 1 more is unknown, so they may be public too.',
  ]);
  expect(await noticesOf({ access: ['public', 'unknown'] })).toHaveLength(1);
});

it('refuses a filter that nothing could pass', async () => {
  const filter = { access: ['admin'] } as unknown as EntryPointFilter;
  await expect(routes({ ...new Project(SHOP).options, filter })).rejects.toThrow(/access.*public/);
});

it.each([
  [true, { 'tool.rs': 'fn main() {}\n' }, false],
  [false, { 'tool.rs': 'fn main() {}\n' }, true],
  [false, { 'main.rs': 'fn main() {}\n'.repeat(99) }, false],
  [false, { 'bug-hunter.config.json': '{"thresholds":{"maxFileBytes":300}}' }, false],
  [true, { 'broken.js': `${'f();\n'.repeat(20)}let a = ;\n` }, false],
  [false, { 'broken.js': `${'f();\n'.repeat(20)}let a = ;\n` }, true],
  [false, { 'broken.js': 'let a = 1;\nexport {\n' }, false],
])('is complete (%s) when a scan is, case %#', async (complete, files, strict) => {
  const project = new Project({ ...SHOP, ...files });
  const { artifact } = await routes({ ...project.options, strict });
  const { report } = await project.scan({ strict });
  expect([artifact.complete, report.complete]).toEqual([complete, complete]);
  const reasons = report.incompleteReasons.filter((reason) => !reason.includes('--model'));
  expect(artifact.incompleteReasons).toEqual(reasons);
  expect(artifact.unread).toHaveLength(report.summary.files.notAnalysed);
});

it('masks a secret that another file gives away, and no filter can probe it', async () => {
  const token = 'k3Jx9Qm2Zp7Lw4Rt8Vb1';
  const { options } = new Project({
    ...SHOP,
    'settings.js': `exports.password = '${token}';\n`,
    'app.js': SHOP['app.js'].replace('/ping', `/hook/${token}`),
  });
  const text = JSON.stringify(await routes(options));
  expect([text.includes('/hook/***'), text.includes(token)]).toEqual([true, false]);
  const probe = await routes({ ...options, filter: { path: ['/hook/k3'] } });
  expect(probe.artifact.entryPoints).toEqual([]);
});
