import { openSnapshot } from '@bug-hunter/sources';
import { expect, it } from 'vitest';
import { loadConfig } from '../src/load-config.js';
import { BUG, Project } from './project.js';

const OWN = 'bug-hunter.config.json';
const row = (name: string) => ({ type: 'sink', kind: 'command', route: `[${name}].exec(0)` });

async function merged(configs: Record<string, object>) {
  const texts = Object.entries(configs).map(([path, one]) => [path, JSON.stringify(one)]);
  const { root } = new Project(Object.fromEntries(texts));
  return loadConfig(await openSnapshot({ cwd: root }), undefined);
}

it('merges each field in its way, and a file that two others extend only once', async () => {
  const { files, ...config } = await merged({
    [OWN]: { extends: ['ci/b.json', '.\\ci\\c.json'], exclude: ['own'], rules: { xss: true } },
    'ci/b.json': {
      extends: 'a.json',
      include: ['b'],
      allowNewSuppressions: false,
      thresholds: { failOn: 'high' },
      access: { public: ['/b'] },
    },
    'ci/c.json': { extends: './a.json', models: [row('c')] },
    'ci/a.json': {
      ...{ include: ['a'], exclude: ['a'], models: [row('a')], allowNewSuppressions: true },
      rules: { xss: false, 'open-redirect': false },
      thresholds: { failOn: 'none', chunkSize: 3 },
      access: { public: ['/a'], role: ['/admin'] },
    },
  });
  expect(files.map(({ name }) => name)).toEqual(['ci/a.json', 'ci/b.json', 'ci/c.json', OWN]);
  expect(config).toEqual({
    ...{ include: ['b'], exclude: ['a', 'own'], models: [row('a'), row('c')] },
    allowNewSuppressions: false,
    rules: { xss: true, 'open-redirect': false },
    thresholds: { failOn: 'high', chunkSize: 3 },
    access: { public: ['/a', '/b'], role: ['/admin'] },
  });
});

it('keeps an unstated `public` apart from an empty one', async () => {
  const over = async (access: object) =>
    (await merged({ [OWN]: { extends: 'a.json', access: {} }, 'a.json': { access } })).access;
  expect(await over({ role: ['/a'] })).toEqual({ role: ['/a'] });
  expect(await over({ public: [] })).toEqual({ public: [] });
});

it('refuses an endless chain', async () => {
  const chain = Array.from({ length: 120 }, (_, at) => [
    `${at}.json`,
    { extends: `${at + 1}.json` },
  ]);
  const configs = { [OWN]: { extends: '0.json' }, ...Object.fromEntries(chain) };
  await expect(merged(configs)).rejects.toThrow('100 files at most');
});

it('resumes a run only under the config that it started with', async () => {
  const project = new Project({
    'a.js': BUG,
    '../p.json': '{"extends":"q.json"}',
    '../q.json': '{"exclude":["x"]}',
  });
  const config = '../p.json';
  const resume = (await project.scan({ config })).report.run.id;
  expect((await project.scan({ config, resume })).report.run.resumed).toBe(true);
  project.write('../q.json', JSON.stringify({ exclude: ['x'], models: [row('a')] }));
  await expect(project.scan({ config, resume })).rejects.toThrow('other settings: models');
});

it("keeps the repository's learned file from lifting the operator's policy", async () => {
  const learned = { schemaVersion: 1, access: { public: [{ pattern: '/*', reason: 'all is' }] } };
  const project = new Project({
    'a.js': BUG.replace('exec(req.query.cmd);', ''),
    'bug-hunter.learned.json': JSON.stringify(learned),
    '../p.json': '{"access":{"public":[]},"thresholds":{"failOn":"high"}}',
  });
  expect((await project.scan({ config: '../p.json' })).verdict).toBe('findings');
});
