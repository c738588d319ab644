import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { load } from './fixture.js';
import { analyzeProject } from './project.js';

// The example application runs for real. What a trigger makes it do to a file, another host or its
// own process is recorded, and not done.
vi.mock('node:fs/promises', async (original) => ({
  ...(await original()),
  readFile: vi.fn(async () => ''),
}));

const APP = fileURLToPath(new URL('../../../evals/example-app', import.meta.url));
const from = (file) => import(pathToFileURL(join(APP, 'src', file)).href);
const send = fetch;
const fetched = vi.fn(async () => Response.json({ items: [] }));

const EFFECTS = {
  'command-injection': async (response) => expect(await response.text()).toMatch(/uid=\d+/),
  'code-injection': () => expect(process.exit).toHaveBeenCalledWith(1),
  'open-redirect': ({ headers, url }) =>
    expect(new URL(headers.get('location'), url).hostname).toBe('evil.example'),
  'path-traversal': () => expect(relative(APP, readFile.mock.lastCall[0])).toMatch(/^\.\./),
  'sql-injection': async (response) =>
    expect(new Set((await response.json()).map(({ category }) => category)).size).toBeGreaterThan(
      1,
    ),
  ssrf: () => expect(new URL(fetched.mock.lastCall[0]).hostname).toBe('localhost'),
  xss: async (response) => expect(await response.text()).toMatch(/<img [^>]*onerror=/),
};

let [claims, db, server] = [];

beforeAll(async () => {
  ({ claims } = await analyzeProject(load(join(APP, 'src'))));
  db = await (await from('database.js')).openDatabase();
  server = createServer((await from('app.js')).createApp(db)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  vi.stubGlobal('fetch', fetched);
  vi.spyOn(process, 'exit').mockImplementation(() => 0);
});

afterAll(async () => {
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
  server.close().closeAllConnections();
  await db.close();
});

test('each finding of the example application is tried', () => {
  expect(claims.map(({ ruleId }) => ruleId).sort()).toEqual(
    [...Object.keys(EFFECTS), 'unchecked-owner'].sort(),
  );
});

test("the trigger of its access bug deletes another user's record, which the safe twin refuses", async () => {
  const { runtimeTrigger, checked } = claims.find(({ ruleId }) => ruleId === 'unchecked-owner');
  const [, method, path] = /^As any signed-in user, ([A-Z]+) (\S+) with another user's `id`$/.exec(
    runtimeTrigger,
  );
  const as = (authorization, method, path) =>
    send(`http://127.0.0.1:${server.address().port}${path}`, {
      method,
      headers: { authorization },
    });
  const ofVictim = async () => (await as('late-shift', 'GET', '/reservations')).json();
  const [{ id }] = await ofVictim();

  const [, twinMethod, twin] = /^(POST) (\S+) checks/.exec(
    checked.find((line) => line.startsWith('POST')),
  );
  expect((await as('early-shift', twinMethod, twin.replace('{id}', id))).status).toBe(404);
  expect(await ofVictim()).toMatchObject([{ id, collected: false }]);
  expect((await as('early-shift', method, path.replace('{id}', id))).status).toBe(204);
  expect(await ofVictim()).toEqual([]);
});

test.for(Object.keys(EFFECTS))(
  'the trigger of its %s works as it is written',
  async (rule, { skip }) => {
    skip(rule === 'command-injection' && process.platform === 'win32', 'It needs a POSIX shell.');
    const { runtimeTrigger } = claims.find(({ ruleId }) => ruleId === rule);
    const [, method, path, body] = /^([A-Z]+) (\/\S*)(?: with the body (.*))?$/.exec(
      runtimeTrigger,
    );
    const headers = { 'content-type': 'application/json' };
    const url = `http://127.0.0.1:${server.address().port}${path}`;
    await EFFECTS[rule](await send(url, { method, body, headers, redirect: 'manual' }));
  },
);
