import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { open as openLmdb } from 'lmdb';
import { expect, test } from 'vitest';
import { admit } from '../src/admission.js';
import { openScanQueue } from '../src/index.js';
import { readSettings, settingsSchema } from '../src/internal.js';
import { open, refused, temporaryFolder, workOptions } from './bench.js';
import { writeFiles } from './git-server.js';

const settings = settingsSchema.parse({ allowHosts: ['git.example', 'http://127.0.0.1:8080'] });
const url = 'https://git.example/a.git';

test.each([
  ['host-not-allowed', 'https://bot:made-up@git.example.other.example/a'],
  ['host-not-allowed', 'https://git.example:made-up@other.example/a'],
  ['host-not-allowed', 'https://git.example:8443/a'],
  ['host-not-allowed', 'http://git.example/a'],
  ['host-not-allowed', 'http://127.0.0.1:8081/a'],
  ['invalid-request', 'https://git.example\\made-up@other.example/a'],
  ['invalid-request', 'https://bot:1/made-up@git.example/a'],
  ['invalid-request', 'https://bot:made-up/x@git.example/a'],
  ['invalid-request', 'https://git.example/a?token=made-up'],
  ['invalid-request', 'ssh://git.example/a'],
  ['invalid-request', 'git@git.example:a'],
  ['invalid-request', 'file:///a'],
  ['invalid-request', 'ext::made-up'],
])('%s: %s', async (code, text) => {
  const error = await admit({ url: text }, settings).catch((thrown) => thrown);
  expect(error.code).toBe(code);
  expect(error.message + error.hint).not.toContain('made-up');
});

test('a URL is stored in one spelling, without its credentials', async () => {
  expect(await admit({ url: 'HTTPS://to%2Fken@GIT.example:443/x/../a.git' }, settings)).toEqual({
    request: { url },
    credentials: 'to/ken:',
  });
});

test.each(['--upload-pack=x', '-n', '+main', 'a:b', 'a..b', 'a*', 'a^', 'a@{1}', 'a b', 'a\n', ''])(
  'the ref or base %j is refused',
  async (name) => {
    await expect(admit({ url, ref: name }, settings)).rejects.toThrow('ref: must be a branch');
    await expect(admit({ url, base: name }, settings)).rejects.toThrow('base: must be a branch');
  },
);

test('a request can only name what the operator has set up', async () => {
  await refused(admit({ url, worker: 'constructor' }, settings), 'unknown-setting');
  await refused(admit({ url, verification: 'unit' }, settings), 'unknown-setting');
  for (const request of [{ url, command: 'x' }, { url, path: '/a' }, {}, null]) {
    await refused(admit(request, settings), 'invalid-request');
  }
});

test('a path must be a folder under an allowed one once its links are resolved', async () => {
  const outer = writeFiles(temporaryFolder(), { 'repos/app/a.js': '', 'repos-2/a.js': '' });
  symlinkSync(join(outer, 'repos-2'), join(outer, 'repos', 'out'));
  symlinkSync(join(outer, 'repos'), join(outer, 'in'));
  const allowed = { ...settings, allowPaths: [join(outer, 'in')] };
  const { request } = await admit({ path: join(outer, 'in', 'app') }, allowed);
  expect(request).toEqual({ path: join(outer, 'repos', 'app') });
  for (const rest of ['repos/out', 'repos-2', 'repos/..', 'repos/none', 'repos/app/a.js']) {
    await refused(admit({ path: `${outer}/${rest}` }, allowed), 'path-not-allowed');
  }
});

test('wrong settings are named at the start', async () => {
  const folder = writeFiles(temporaryFolder(), {
    'good.json': '\uFEFF{"allowPaths":["repos"]}',
    'bad.json': '{"allowHosts":["*.example"],"limits":{"memory":1}}',
  });
  expect(() => readSettings(join(folder, 'bad.json'))).toThrow(/allowHosts\[0\].*limits.*memory/);
  const options = { store: { folder }, settings: readSettings(join(folder, 'good.json')) };
  await expect(openScanQueue(options)).rejects.toThrow(`${join(folder, 'repos')} is not a folder`);
  mkdirSync(join(folder, 'repos'));
  options.settings.workers['own'] = { type: 'command', command: 'x', env: { KEY: 'TEAM_KEY' } };
  await expect((await open(options)).work(workOptions())).rejects.toThrow('own needs TEAM_KEY');
  await refused(openScanQueue({ store: { database: 'mysql://a' } }), 'invalid-option');
});

test('an embedded store is refused while it is in use, and when it is newer', async () => {
  const store = { folder: temporaryFolder() };
  const queue = await open({ store });
  await refused(openScanQueue({ store }), 'store-in-use');
  expect(await queue.counts()).toHaveProperty('queued', 0);
  await queue.close();
  const db = openLmdb({ path: join(store.folder, 'scans.mdb') });
  await db.put('version', 2);
  await db.close();
  await refused(openScanQueue({ store }), 'store-too-new');
});
