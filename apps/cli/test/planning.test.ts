import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { evidenceKey, openEvidenceCache } from '@bug-hunter/evidence-cache';
import { expect, it } from 'vitest';
import { BIN, BUG, CLEAN, Sandbox, type Ending } from './sandbox.js';

it('plans from its own triage, and writes nothing for a bad one', async () => {
  const box = new Sandbox({ 'app.js': BUG, 'bad.json': '{"totalFiles":"many"}' });
  await box.run('triage', '--output', 'triage.json');
  const made = await box.run('adaptive', 'plan', '--triage', 'triage.json', '--security', 'true');
  expect(JSON.parse(made.stdout)).toMatchObject({ profile: 'assurance' });

  const bad = await box.run('adaptive', 'plan', '--triage', 'bad.json', '--output', 'plan.json');
  expect(bad.status).toBe(2);
  expect(bad.stderr).toContain('bad.json is not valid: totalFiles');
  expect(existsSync(join(box.root, 'plan.json'))).toBe(false);
}, 60_000);

it('R2: slices its own index, and exits 3 when mandatory evidence is missing', async () => {
  const box = new Sandbox({
    'src/app.js': `${CLEAN}export function run(text) {\n  return eval(text);\n}\n`,
    'leads.json': `\uFEFF${JSON.stringify([{ file: 'src\\app.js', lines: '3' }, { file: 'gone.js' }])}`,
  });
  await box.run('index', '--output', 'index.json');
  const flags = ['--index', 'index.json', '--hypotheses', 'leads.json'];
  const { status, stdout, stderr } = await box.run('retrieval', 'plan', ...flags);
  expect(JSON.parse(stdout).selected).toMatchObject([
    { file: 'src/app.js', slices: [{ lineStart: 2, lineEnd: 4 }] },
  ]);
  expect(stderr).toContain('gone.js');
  expect(status).toBe(3);
}, 60_000);

it('counts, prunes and clears the cache that a scan would use', async () => {
  const box = new Sandbox();
  const run = async (...args: string[]) => JSON.parse((await box.run('cache', ...args)).stdout);
  const { directory, entries } = await run('stats');
  expect(entries).toBe(0);
  expect(directory.startsWith(box.home)).toBe(true);
  for (const role of ['a', 'b', 'c']) {
    openEvidenceCache({ directory }).set(
      evidenceKey({ protocolVersion: '1', role, sources: [] }),
      1,
    );
  }
  expect(await run('prune', '--cache-max-entries', '2')).toMatchObject({ removed: 1 });
  expect(await run('clear', '--evidence-cache', directory)).toMatchObject({ removed: 2 });
}, 60_000);

it('small commands do not load the engine', async () => {
  const box = new Sandbox({
    'triage.json': '{"totalFiles":0}',
    'hooks.mjs': `export function resolve(name, context, next) {
      if (name === '@bug-hunter/engine') throw new Error('the engine was loaded');
      return next(name, context);
    }`,
    'register.mjs': `(await import('node:module')).register('./hooks.mjs', import.meta.url);`,
  });
  const run = (...args: string[]): Promise<Ending> =>
    box.node(['--import', './register.mjs', BIN, ...args]);
  expect((await run('triage')).stderr).toContain('the engine was loaded');
  const planned = await run('adaptive', 'plan', '--triage', 'triage.json', '-o', 'plan.json');
  expect(planned).toMatchObject({ status: 0, stderr: '' });
  expect(await run('cache', 'stats')).toMatchObject({ status: 0, stderr: '' });
}, 60_000);
